import { isElement, isOfLayer, parentOf } from "../dom/tree.ts";

const FLOOD = 1000;
const HID =
  /^hidden=(?!null)|^style=.*(display: ?none|visibility: ?hidden|opacity: ?0\b(?!\.))|^class=.*\b(hidden|hide|d-none)\b/;

/** Longer than the gap between the frames of a tab that is asleep. */
const CALM_MS = 600;

/** Where the page has changed. The lists stop growing in a flood, and the marks do not. */
export class Touched {
  /** Elements whose attributes or own text changed, or that lost a child. */
  readonly changed = new Set<Element>();
  readonly added = new Set<Element>();
  readonly removed = new Set<Element>();
  readonly wasAdded = new WeakSet<Node>();
  /** An element that is in the page although it was removed has been moved. */
  readonly wasRemoved = new WeakSet<Node>();
  /** Elements that their attributes hid before, and popups. */
  readonly revealed = new WeakSet<Element>();

  get isFlooded(): boolean {
    return this.changed.size + this.added.size + this.removed.size > FLOOD;
  }

  note({ target, type, addedNodes, removedNodes, attributeName, oldValue }: MutationRecord): void {
    for (const node of removedNodes) if (!this.wasAdded.has(node)) this.wasRemoved.add(node);
    for (const node of addedNodes) this.wasAdded.add(node);
    const element = isElement(target) ? target : ((target as Partial<ShadowRoot>).host ?? parentOf(target));
    if (!element || this.isFlooded) return;
    this.changed.add(element);
    for (const node of addedNodes) if (isElement(node) && !this.isFlooded) this.added.add(node);
    for (const node of removedNodes)
      if (isElement(node) && this.wasRemoved.has(node) && !this.isFlooded) this.removed.add(node);
    const wasHidden = attributeName === "open" ? oldValue === null : HID.test(`${attributeName}=${oldValue}`);
    if (
      type === "attributes" &&
      (wasHidden || element.matches('[role$="dialog"], [role="alert"], [role="menu"], [role="listbox"]'))
    )
      this.revealed.add(element);
  }
}

/** Watches the document and the shadow roots that the engine has met. */
export class Mutations {
  private readonly observer = new MutationObserver((records) => this.absorb(records));
  private touched = new Touched();
  private stirs = 0;
  private mutatedAt = 0;
  private roots: WeakRef<Document | ShadowRoot>[] = [];
  private readonly watched = new WeakSet<Node>();
  private readonly stopping = new AbortController();
  /** How many more records of the parser's to hear before looking away. */
  private parsedLeft = FLOOD;
  private isLookingAway = false;
  private waiter: PromiseWithResolvers<void> | undefined;

  /** When the page will count as calm, unless it stirs again. */
  private calmAt = performance.now() + CALM_MS;
  private readonly stir = (): void => {
    this.stirs++;
    this.calmAt = performance.now() + CALM_MS;
  };

  constructor(private readonly onRecords: (records: MutationRecord[]) => void) {}

  watch(root: Document | ShadowRoot): void {
    if (this.watched.has(root)) return;
    this.watched.add(root);
    this.roots.push(new WeakRef(root));
    if (!this.isLookingAway) this.observe(root);
    root.addEventListener("scroll", this.stir, { capture: true, passive: true, signal: this.stopping.signal });
  }

  private observe(root: Document | ShadowRoot): void {
    this.observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterData: true });
  }

  /** A record for each node of a long document would slow its loading, and burden every later garbage collection. */
  private lookAway(): void {
    this.isLookingAway = true;
    this.observer.disconnect();
    document.addEventListener("readystatechange", () => this.lookAgain(), { once: true, signal: this.stopping.signal });
  }

  private lookAgain(): void {
    this.parsedLeft = Number.POSITIVE_INFINITY;
    if (!this.isLookingAway) return;
    this.isLookingAway = false;
    this.mutated();
    for (const root of this.watchedRoots()) this.observe(root);
  }

  stop(): void {
    this.observer.disconnect();
    this.stopping.abort();
  }

  /** Whether the page has neither changed nor scrolled for a while, or since a quiet frame. */
  get isCalm(): boolean {
    this.absorb(this.observer.takeRecords());
    return performance.now() >= this.calmAt;
  }

  /** Grows with every mutation and scroll. */
  get mark(): number {
    this.absorb(this.observer.takeRecords());
    return this.stirs;
  }

  /** Grows with every mutation. */
  get lastMutation(): number {
    this.absorb(this.observer.takeRecords());
    return this.mutatedAt;
  }

  watchedRoots(): (Document | ShadowRoot)[] {
    this.roots = this.roots.filter((root) => root.deref());
    return this.roots.flatMap((root) => root.deref() ?? []);
  }

  /** Call after a frame. Says whether there was a mutation since the mark; with no scroll either, the page is calm. */
  settle(mark: number): boolean {
    if (this.mark === mark) this.calmAt = 0;
    return this.mutatedAt > mark;
  }

  next(): Promise<void> {
    this.waiter ??= Promise.withResolvers();
    return this.waiter.promise;
  }

  peek(): Touched {
    this.absorb(this.observer.takeRecords());
    return this.touched;
  }

  take(): Touched {
    this.lookAgain();
    const taken = this.peek();
    this.touched = new Touched();
    return taken;
  }

  private absorb(all: MutationRecord[]): void {
    if (all.length && document.readyState === "loading") this.parsedLeft -= all.length;
    if (this.parsedLeft < 0 && !this.isLookingAway) this.lookAway();
    const records = this.isLookingAway ? [] : all.filter((record) => !isOfLayer(record.addedNodes[0]));
    if (records.length || this.isLookingAway) this.mutated();
    if (!records.length) return;
    for (const record of records) this.touched.note(record);
    this.onRecords(records);
  }

  private mutated(): void {
    this.stir();
    this.mutatedAt = this.stirs;
    this.waiter?.resolve();
    this.waiter = undefined;
  }
}
