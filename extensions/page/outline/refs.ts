import { staleRef } from "../../shared/ref-errors.ts";
import { CONTROL_ROLES } from "../../shared/role-names.ts";
import { oneLine } from "../../shared/text.ts";
import { nameOf } from "../semantics/names.ts";
import { roleOf } from "../semantics/roles.ts";
import { leadingText, rowLead } from "../semantics/rows.ts";

export interface Lease {
  next: number;
  readonly end: number;
}

interface Entry {
  readonly number: number;
  node: WeakRef<Element>;
  /** What the node stood for when the session last saw it. */
  meaning: string;
  readonly role: string;
  /** It has come to stand for something else, and stays stale even if it changes back. */
  isStale?: true;
}

/** A name that counts down would otherwise leave a stale ref behind at every look. */
const STALE_KEPT = 1000;

function meaningOf(element: Element, name = oneLine(nameOf(element)), role = roleOf(element)): string {
  // A row's name is all of its text, ticking prices included.
  const label =
    role === "row" || role === "listitem" ? "" : name || (CONTROL_ROLES.has(role) ? "" : leadingText(element));
  return `${label}\n${rowLead(element)}`;
}

/** The refs that one session holds in this document. */
export class Refs {
  private readonly byNode = new WeakMap<Element, Entry>();
  private readonly byNumber = new Map<number, Entry>();
  private readonly stale = new Set<number>();
  private sweepAt = 1000;
  /** The numbers that may be given out now. The background keeps leases from overlapping. */
  lease: Lease = { next: 0, end: 0 };

  /** The element's ref: the one it has, if it still means the same, else a new one. */
  of(element: Element, name?: string): string {
    const role = roleOf(element);
    const meaning = meaningOf(element, name, role);
    let entry = this.byNode.get(element);
    if (entry?.meaning !== meaning || entry.isStale) {
      if (this.lease.next >= this.lease.end) throw new RangeError("ran out of ref numbers");
      if (entry) this.retire(entry);
      entry = { number: this.lease.next++, node: new WeakRef(element), meaning, role };
      this.byNode.set(element, entry);
      this.byNumber.set(entry.number, entry);
      if (this.byNumber.size > this.sweepAt) this.sweep();
    }
    return `@e${entry.number}`;
  }

  get canGiveOut(): boolean {
    return this.lease.next < this.lease.end;
  }

  numberOf(element: Element): number | undefined {
    const entry = this.byNode.get(element);
    return entry?.isStale ? undefined : entry?.number;
  }

  /** Lets a ref go on to the element that was drawn in its place. Returns false if there is a ref and it cannot. */
  follow(from: Element, to: Element, name: string): boolean {
    const entry = this.byNode.get(from);
    if (!entry) return true;
    if (entry.isStale || entry.meaning !== meaningOf(to, name) || (from !== to && this.byNode.has(to))) return false;
    if (from !== to) this.bind(entry, to);
    return true;
  }

  /** Gives a link the number that the same link had on the last page. */
  adopt(number: number, link: Element): void {
    if (this.byNumber.get(number)?.node.deref()?.isConnected || this.byNode.has(link)) return;
    this.bind({ number, node: new WeakRef(link), meaning: meaningOf(link), role: roleOf(link) }, link);
  }

  has(number: number): boolean {
    return this.byNumber.has(number);
  }

  /** The element as the session last saw it. One that has left the page may have been collected. */
  recall(number: number): { element?: Element; role: string; name: string; row: string } | undefined {
    const entry = this.byNumber.get(number);
    const [name = "", row = ""] = entry?.meaning.split("\n") ?? [];
    return entry && { element: entry.node.deref(), role: entry.role, name, row };
  }

  /** `isStale` says that the element is still there, but has another name or row. */
  resolve(number: number): { element: Element; isStale: boolean } {
    const entry = this.byNumber.get(number);
    const element = entry?.node.deref();
    if (!entry || !element?.isConnected) throw staleRef(number, "is no longer in the page");
    // Hiding changes a computed name, not what the node stands for.
    const shows = element.checkVisibility({ visibilityProperty: true });
    if (meaningOf(element, shows ? undefined : entry.meaning.split("\n")[0]) !== entry.meaning) this.retire(entry);
    return { element, isStale: entry.isStale === true };
  }

  /** Lets a ref outlive a change that an action on it caused. */
  renew(element: Element): void {
    const entry = this.byNode.get(element);
    if (entry && !entry.isStale && element.checkVisibility({ visibilityProperty: true }))
      entry.meaning = meaningOf(element);
  }

  private bind(entry: Entry, element: Element): void {
    const earlier = entry.node.deref();
    if (earlier) this.byNode.delete(earlier);
    entry.node = new WeakRef(element);
    this.byNode.set(element, entry);
    this.byNumber.set(entry.number, entry);
  }

  private retire(entry: Entry): void {
    entry.isStale = true;
    const [oldest = 0] = this.stale.add(entry.number);
    if (this.stale.size > STALE_KEPT && this.stale.delete(oldest)) this.byNumber.delete(oldest);
  }

  private sweep(): void {
    for (const [number, entry] of this.byNumber) if (!entry.node.deref()) this.byNumber.delete(number);
    this.sweepAt = this.byNumber.size * 2 + 1000;
  }
}
