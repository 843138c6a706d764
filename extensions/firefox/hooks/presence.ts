// Has a page believe that it is visible and focused for as long as a session holds its tab, as Chrome's debugger can.

import { dispatchOn, listenOn } from "../../page/main-world/natives.ts";
import { wrap } from "../../page/main-world/wrap.ts";

const real = Object.getOwnPropertyDescriptors(Document.prototype);

export function isReallyHidden(): boolean {
  return real.hidden.get?.call(document) === true;
}

/** A page that loads in a warm tab counts as visible for a moment, although nobody sees it. */
let mayOnlyBeWarm = document.readyState === "loading";

export function isInView(): boolean {
  return !isReallyHidden() && (!mayOnlyBeWarm || real.hasFocus.value?.call(document) === true);
}

export class Presence {
  private isHeld = true;
  private isUnloading = false;

  constructor(onRealChange: () => void) {
    const pretends = (asked: unknown): boolean => this.isHeld && !this.isUnloading && asked === document;
    for (const [name, value] of [
      ["hidden", false],
      ["visibilityState", "visible"],
    ] as const) {
      const getter = { get: real[name].get as () => unknown };
      wrap(getter, "get", (get, _, asked) => (pretends(asked) ? value : get()));
      Object.defineProperty(Document.prototype, name, getter);
    }
    // A frame has the focus only if something in it does.
    wrap(
      Document.prototype,
      "hasFocus",
      (hasFocus, _, asked) => hasFocus() || (pretends(asked) && (window === top || asked.activeElement !== asked.body)),
    );
    const hear = (event: Event): void => {
      if (!event.isTrusted || (event.target !== document && event.target !== window)) return;
      const isCoolingDown = mayOnlyBeWarm && event.type === "visibilitychange" && isReallyHidden();
      mayOnlyBeWarm = false;
      onRealChange();
      // The focus also leaves a window for a frame inside it.
      const losesFocus = event.type === "blur" && document.activeElement?.localName !== "iframe";
      if (pretends(document) && (isCoolingDown || losesFocus)) event.stopImmediatePropagation();
    };
    for (const type of ["visibilitychange", "blur", "focus"]) listenOn(window, type, hear, { capture: true });
    for (const type of ["pagehide", "pageshow"]) {
      listenOn(
        window,
        type,
        () => {
          this.isUnloading = type === "pagehide";
        },
        { capture: true },
      );
    }
    if (document.readyState !== "loading") this.announce();
  }

  hold(isHeld: boolean): void {
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    this.announce();
  }

  private announce(): void {
    if (!isReallyHidden()) return;
    dispatchOn(document, new Event("visibilitychange", { bubbles: true }));
    if (window === top) dispatchOn(window, new FocusEvent(this.isHeld ? "focus" : "blur"));
  }
}
