import { isElement, isOfLayer, parentOf } from "../dom/tree.ts";

/** Past this many touched elements it is cheaper to look at the page as a whole. */
const FLOOD = 1000;

/** Longer than the gap between the frames of a tab that is asleep. */
const CALM_MS = 600;

/** Where the page has changed since the session last looked. */
export interface Touched {
  /** Elements whose attributes changed, which can restyle all that is inside them. */
  readonly restyled: Set<Element>;
  /** Elements whose own text changed. */
  readonly retexted: Set<Element>;
  /** Elements that gained or lost child elements. */
  readonly rearranged: Set<Element>;
  readonly added: Set<Element>;
}

function untouched(): Touched {
  return { restyled: new Set(), retexted: new Set(), rearranged: new Set(), added: new Set() };
}

/** Watches the document and the shadow roots that the engine has met. */
export class Mutations {
  private readonly observer = new MutationObserver((records) => this.absorb(records));
  private touched = untouched();
  private stirs = 0;
  private lastMutation = 0;
  private readonly stopping = new AbortController();
  private waiter: PromiseWithResolvers<void> | undefined;

  /** When the page will count as calm, unless it stirs again. */
  private calmAt = performance.now() + CALM_MS;
  private readonly stir = (): void => {
    this.stirs++;
    this.calmAt = performance.now() + CALM_MS;
  };

  watch(root: Document | ShadowRoot): void {
    this.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    root.addEventListener("scroll", this.stir, { capture: true, passive: true, signal: this.stopping.signal });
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

  /** Call after a frame. Says whether there was a mutation since the mark; with no scroll either, the page is calm. */
  settle(mark: number): boolean {
    if (this.mark === mark) this.calmAt = 0;
    return this.lastMutation > mark;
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
    const taken = this.peek();
    this.touched = untouched();
    return taken;
  }

  private absorb(all: MutationRecord[]): void {
    const records = all.filter((record) => !isOfLayer(record.addedNodes[0]));
    if (!records.length) return;
    this.stir();
    this.lastMutation = this.stirs;
    this.waiter?.resolve();
    this.waiter = undefined;
    const { restyled, retexted, rearranged, added } = this.touched;
    for (const record of records) {
      if (restyled.size + retexted.size + rearranged.size + added.size > FLOOD) {
        restyled.add(document.documentElement);
        rearranged.add(document.documentElement);
        return;
      }
      const { target } = record;
      const element = isElement(target) ? target : ((target as Partial<ShadowRoot>).host ?? parentOf(target));
      if (!element) continue;
      if (record.type === "attributes") restyled.add(element);
      else if (record.type === "characterData") retexted.add(element);
      for (const node of record.addedNodes) if (isElement(node)) added.add(node);
      for (const node of [...record.addedNodes, ...record.removedNodes]) {
        (isElement(node) ? rearranged : retexted).add(element);
      }
    }
  }
}
