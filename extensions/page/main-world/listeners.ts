// Which elements listen for a press. That shows only in the page's own world, so the companion answers for it.

import { dispatchOn, listenOn } from "./natives.ts";
import { PressListeners } from "./press-listeners.ts";

const ASK = "omw:listeners?";
const FOUND = "omw:listens";
const SCANNED_TO = "omw:scanned-to";
/** Up to this many elements are scanned in one go. */
const BATCH = 400;

/** An element's listeners by event type. */
export type ListenerSource = (element: Element) => Record<string, { listener: unknown }[] | undefined>;

/** Runs in the page's world. It scans the element asked about, and as many of its next siblings as fit. */
export function answerListenerQuestions(listenersOf: ListenerSource): void {
  const answer = (question: Event): void => {
    question.stopImmediatePropagation();
    const first = question.composedPath()[0] as HTMLElement;
    // Inside a closed shadow root the target is hidden from this world.
    if (first.localName !== (question as CustomEvent<string>).detail) return;
    const presses = new PressListeners(listenersOf, first.parentNode);
    let room = BATCH;
    let last: Element | undefined;
    for (let root: Element | null = first; root; root = root.nextElementSibling) {
      const inside = root.getElementsByTagName("*");
      if (inside.item(room - 1)) break;
      room -= inside.length + 1;
      for (const element of [root, ...inside])
        if (presses.isHeardBy(element)) dispatchOn(element, new Event(FOUND, { composed: true }));
      last = root;
      if (room <= 0) break;
    }
    if (last) dispatchOn(last, new Event(SCANNED_TO, { composed: true }));
  };
  listenOn(window, ASK, answer, { capture: true });
}

/** The elements that listen for a press, as far as one walk has asked. */
export class Listeners {
  private readonly found = new Set<EventTarget | null>();
  private readonly scanned = new Set<Element>();

  has(element: Element): boolean {
    return this.found.has(element);
  }

  /** Returns false if the subtree is too large for one scan: a listener on so much of a page only delegates. */
  scan(root: Element): boolean {
    if (this.scanned.delete(root)) return true;
    let last: EventTarget | null = null;
    const hear = (event: Event): void => {
      event.stopImmediatePropagation();
      if (event.type === FOUND) this.found.add(event.target);
      else last = event.target;
    };
    const around = root.parentNode ?? root;
    for (const type of [FOUND, SCANNED_TO]) around.addEventListener(type, hear, true);
    root.dispatchEvent(new CustomEvent(ASK, { composed: true, detail: root.localName }));
    for (const type of [FOUND, SCANNED_TO]) around.removeEventListener(type, hear, true);
    if (!last) return false;
    for (let at: Element | null = root; at && at !== last; ) {
      at = at.nextElementSibling;
      if (at) this.scanned.add(at);
    }
    return true;
  }
}
