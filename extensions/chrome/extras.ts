// Chrome's additions to the page engine.

import type { ActionWatch } from "../page/action-watch.ts";
import { focusedElement } from "../page/dom/tree.ts";
import type { Extras } from "../page/serve.ts";
import { assumeFocusHeard, followFocus, moveFocus } from "../page/synthetic/focus.ts";
import { Keyboard } from "../page/synthetic/keyboard.ts";
import { Mouse } from "../page/synthetic/mouse.ts";
import { logFault } from "../shared/faults.ts";
import type { Point } from "../shared/geometry.ts";
import type { KeyStep, MouseStep } from "../shared/input-steps.ts";

export class ChromeExtras implements Extras {
  private readonly closing = new AbortController();
  private unlock: (() => void) | undefined;
  private tracksFocus = false;
  private devices: { mouse: Mouse; keyboard: Keyboard } | undefined;

  constructor(
    private readonly key: string,
    private readonly watch: ActionWatch,
  ) {
    document.addEventListener("visibilitychange", () => this.stayThawed(), { signal: this.closing.signal });
    this.stayThawed();
  }

  /** Chrome freezes a hidden tab that has no debugger, within seconds in a collapsed group, unless it holds a lock. */
  private stayThawed(): void {
    this.unlock?.();
    if (!document.hidden || !isSecureContext) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.unlock = resolve;
    // A sandboxed frame, or a site that may store nothing, is refused one.
    navigator.locks
      .request("omw", { mode: "shared" }, () => promise)
      .catch((error) => error instanceof DOMException || logFault(error));
  }

  documentKey(): string {
    return this.key;
  }

  hasPainted(): boolean {
    return performance.getEntriesByName("first-contentful-paint").length > 0;
  }

  /** A hidden tab lacks the debugger's emulated focus, and so moves its focus in silence. */
  focus(element: HTMLElement | undefined): void {
    if (document.hidden) {
      this.trackFocus();
      moveFocus(element);
    } else if (element) element.focus({ preventScroll: true });
    else (focusedElement() as HTMLElement | null)?.blur();
  }

  mouse(point: Point, step: MouseStep): void {
    const { mouse } = this.synthetic();
    if (step.type === "down" && !this.watch.mayPress(point)) return;
    if (step.type === "up") mouse.adoptPress(point);
    mouse.perform(point, step);
  }

  cancelDrag(): void {
    this.devices?.mouse.cancelDrag();
  }

  press(step: KeyStep): void {
    this.synthetic().keyboard.perform(step);
  }

  insertText(text: string): void {
    this.trackFocus();
    document.execCommand("insertText", false, text);
  }

  close(): void {
    this.closing.abort();
    this.unlock?.();
  }

  /** Call before the first synthetic event, while the page still knows where the focus is. */
  private trackFocus(): void {
    if (this.tracksFocus) return;
    this.tracksFocus = true;
    assumeFocusHeard();
    followFocus(this.closing.signal);
  }

  private synthetic(): { mouse: Mouse; keyboard: Keyboard } {
    if (this.devices) return this.devices;
    this.trackFocus();
    const mouse = new Mouse(this.closing.signal, (click, target) => this.watch.clicked(click, target));
    this.devices = { mouse, keyboard: new Keyboard() };
    return this.devices;
  }
}
