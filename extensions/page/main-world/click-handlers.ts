// `element.onclick = …` shows only in the page's own world, so a small script there answers for it.

const ASK = "omw:handlers?";
const FOUND = "omw:handler";
const SCANNED_TO = "omw:scanned-to";
/** Up to this many elements are scanned in one go. */
const BATCH = 400;

/** Runs in the page's world. It scans the element asked about, and as many of its next siblings as fit, each whole. */
export function answerHandlerQuestions(): void {
  const answer = (question: Event): void => {
    question.stopImmediatePropagation();
    const first = question.composedPath()[0] as HTMLElement;
    // Inside a closed shadow root the target is hidden from this world.
    if (first.localName !== (question as CustomEvent<string>).detail) return;
    let room = BATCH;
    const handlersIn = (root: Element): Element[] | undefined => {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
      const found: Element[] = [];
      for (let at: Node | null = root; at; at = walker.nextNode()) {
        if (--room < 0) return undefined;
        const element = at as HTMLElement;
        // Reading a handler that came from an attribute would compile it, and the engine sees the attribute anyway.
        if (!element.hasAttribute("onclick") && element.onclick) found.push(element);
      }
      return found;
    };
    let last: Element | undefined;
    for (let root: Element | null = first; root; root = root.nextElementSibling) {
      const found = handlersIn(root);
      if (!found) break;
      for (const element of found) element.dispatchEvent(new Event(FOUND, { composed: true }));
      last = root;
    }
    last?.dispatchEvent(new Event(SCANNED_TO, { composed: true }));
  };
  addEventListener(ASK, answer, true);
}

/** The elements that have a click handler, as far as one walk has asked. */
export class ClickHandlers {
  private readonly found = new Set<EventTarget | null>();
  private readonly scanned = new Set<Element>();

  has(element: Element): boolean {
    return this.found.has(element);
  }

  /** Returns false if the subtree is too large for one scan: a handler on so much of a page only delegates. */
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
