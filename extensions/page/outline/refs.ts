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
  readonly node: WeakRef<Element>;
  /** What the node stood for when the session last saw it. */
  meaning: string;
}

function meaningOf(element: Element, name = oneLine(nameOf(element))): string {
  const role = roleOf(element);
  // A row's name is all of its text, ticking prices included.
  const label =
    role === "row" || role === "listitem" ? "" : name || (CONTROL_ROLES.has(role) ? "" : leadingText(element));
  return `${label}\n${rowLead(element)}`;
}

/** The refs that one session holds in this document. */
export class Refs {
  private readonly byNode = new WeakMap<Element, Entry>();
  private readonly byNumber = new Map<number, Entry>();
  private sweepAt = 1000;
  /** The numbers that may be given out now. The background keeps leases from overlapping. */
  lease: Lease = { next: 0, end: 0 };

  /** The element's ref: the one it has, if it still means the same, else a new one. */
  of(element: Element, name?: string): string {
    const meaning = meaningOf(element, name);
    let entry = this.byNode.get(element);
    if (entry?.meaning !== meaning || !this.byNumber.has(entry.number)) {
      if (this.lease.next >= this.lease.end) throw new RangeError("ran out of ref numbers");
      if (entry) this.byNumber.delete(entry.number);
      entry = { number: this.lease.next++, node: new WeakRef(element), meaning };
      this.byNode.set(element, entry);
      this.byNumber.set(entry.number, entry);
      if (this.byNumber.size > this.sweepAt) this.sweep();
    }
    return `@e${entry.number}`;
  }

  /** Whether a ref shown earlier still names the element. */
  stillNames(ref: string, element: Element, name: string): boolean {
    const entry = this.byNumber.get(Number(ref.slice(2)));
    return entry?.node.deref() === element && entry.meaning === meaningOf(element, name);
  }

  has(number: number): boolean {
    return this.byNumber.has(number);
  }

  /** The element as the session last saw it, even if it has left the page since. */
  recall(number: number): { element: Element; name: string; row: string } | undefined {
    const entry = this.byNumber.get(number);
    const element = entry?.node.deref();
    const [name = "", row = ""] = entry?.meaning.split("\n") ?? [];
    return element && { element, name, row };
  }

  resolve(number: number): Element {
    const entry = this.byNumber.get(number);
    const element = entry?.node.deref();
    if (!entry || !element?.isConnected) throw staleRef(number, "is no longer in the page");
    // Hiding changes a computed name, not what the node stands for.
    const shows = element.checkVisibility({ visibilityProperty: true });
    const meaning = meaningOf(element, shows ? undefined : entry.meaning.split("\n")[0]);
    if (meaning !== entry.meaning) {
      this.byNumber.delete(number);
      throw staleRef(number, "now stands for something else: its name or its row changed");
    }
    return element;
  }

  /** Lets a ref outlive a change that an action on it caused. */
  renew(element: Element): void {
    const entry = this.byNode.get(element);
    if (entry && element.checkVisibility({ visibilityProperty: true })) entry.meaning = meaningOf(element);
  }

  private sweep(): void {
    for (const [number, entry] of this.byNumber) if (!entry.node.deref()) this.byNumber.delete(number);
    this.sweepAt = this.byNumber.size * 2 + 1000;
  }
}
