// What the session has seen of this document, and what has changed since.

import { abridge } from "../../shared/text.ts";
import { descendants, is, isElement, lineage, parentOf } from "../dom/tree.ts";
import { type Line, refFor, spell } from "../outline/line.ts";
import { Outline, type OutlineOptions } from "../outline/outline.ts";
import type { Refs } from "../outline/refs.ts";
import { watchReveals } from "../semantics/secrets.ts";
import { type Change, compare, netOf, Seen } from "./difference.ts";
import type { Mutations } from "./mutations.ts";
import { neighbourhoodOf, regionsFor } from "./regions.ts";

/** In a large region, lists are looked at only this far, apart from their new items. */
const LONG_LIST = 150;
/** More new lines than could ever be reported. */
const NEW_LINES_LIMIT = 400;
const LINE_LIMIT = 400;

export interface Changes {
  lines: string[];
  /** Whether there were more than fitted. */
  more: boolean;
}

export class ChangeTracker {
  private seen = new Map<Element, Seen[]>();
  private hidden = new WeakSet<Element>();
  /** Form controls change without a mutation. */
  private fields = new Map<Element, string>();
  private neighbourhood: Element | undefined;
  private hasLooked = false;
  /** Whether a line that was not seen must be new, since the whole page was. */
  seenWhole = false;

  constructor(
    private readonly refs: Refs,
    private readonly mutations: Mutations,
  ) {}

  /** Forgets everything, as a snapshot from the top begins. */
  restart(): void {
    this.seen = new Map();
    this.hidden = new WeakSet();
    this.fields = new Map();
    this.seenWhole = false;
    this.mutations.take();
  }

  outline(root: Element, options: OutlineOptions = {}): Generator<Line, undefined> {
    const onShadowRoot = (shadow: ShadowRoot): void => {
      this.mutations.watch(shadow);
      watchReveals(shadow);
    };
    return new Outline({ onHidden: (element) => this.hidden.add(element), onShadowRoot, ...options }).of(root);
  }

  /** Returns a function that notes each line of one snapshot as seen. */
  recorder(): (line: Line, ref?: string) => void {
    this.hasLooked = true;
    const begun = new Map<Element, Seen[]>();
    return (line, ref) => {
      if (line.invisible || line.role === "…") return;
      const lines = begun.get(line.owner) ?? [];
      lines.push(new Seen(line, ref));
      begun.set(line.owner, lines);
      this.remember(line.owner, lines);
    };
  }

  /** Before an action: notes what lies around its target, so that what the action adds there can be told apart. */
  prepare(target: Element): void {
    if (!this.hasLooked) return;
    this.neighbourhood = neighbourhoodOf(target);
    if (this.seenWhole || !this.neighbourhood) return;
    const { added } = this.mutations.peek();
    const admits = (node: Node): boolean => !isElement(node) || !(added.has(node) || this.hidden.has(node));
    for (const [owner, lines] of byOwner(this.outline(this.neighbourhood, { admits }))) {
      const known = this.seen.get(owner) ?? [];
      // A page of output may have ended in the middle of an element's lines.
      const continues = known.every((old, index) => old.text === lines[index]?.text);
      if (continues) this.remember(owner, [...known, ...lines.slice(known.length)]);
    }
  }

  /** What changed since the last look, in at most `budget` characters; nothing if there was no look. */
  changes(budget: number): Changes | undefined {
    if (!this.hasLooked) return undefined;
    const { changes, cut } = this.difference();
    const lines: string[] = [];
    const open: number[] = [];
    let left = budget;
    for (const { mark, seen } of changes) {
      const { line } = seen;
      while ((open.at(-1) ?? -1) >= line.depth) open.pop();
      if (mark !== "-") seen.ref = refFor(line, this.refs);
      const brief = { ...line, name: abridge(line.name, LINE_LIMIT), states: abridge(line.states, LINE_LIMIT) };
      const text = `${mark} ${mark === "+" ? "  ".repeat(open.length) : ""}${spell(brief, seen.ref)}`;
      left -= text.length + 1;
      if (left < 0) break;
      lines.push(text);
      if (mark === "+" && line.role) open.push(line.depth);
      else if (mark !== "+") open.length = 0;
    }
    return { lines, more: cut || left < 0 };
  }

  private difference(): { changes: Change[]; cut: boolean } {
    const touched = this.mutations.take();
    const primed = this.neighbourhood;
    this.neighbourhood = undefined;
    const edited = this.fields.keys().filter((field) => this.fields.get(field) !== fieldState(field));
    const extra = [...(primed ? [primed] : []), ...edited];
    const { large, small } = regionsFor(touched, extra, (element) => this.seen.has(element));
    const isNew = (owner: Element): boolean =>
      this.seenWhole || lineage(owner).some((at) => at === primed || touched.added.has(at) || this.hidden.has(at));

    const fresh = new Map<Element, Seen[]>();
    const gone = new Set(touched.rearranged.size ? this.seen.keys().filter((owner) => !owner.isConnected) : []);
    const nowHidden: Element[] = [];
    const onHidden = (element: Element): void => void nowHidden.push(element);
    let newLines = 0;
    for (const region of large) {
      const { admits, skipped } = listLimiter(touched.added);
      for (const [owner, lines] of byOwner(
        this.outline(region, { admits, onHidden }),
        (line) => !this.seen.has(line.owner) && isNew(line.owner) && ++newLines > NEW_LINES_LIMIT,
      )) {
        if (this.seen.has(owner) || isNew(owner)) fresh.set(owner, lines);
      }
      if (newLines > NEW_LINES_LIMIT) break;
      for (const owner of this.seen.keys()) {
        if (region.contains(owner) && !skipped.some((list) => list.contains(owner))) gone.add(owner);
      }
    }
    for (const region of small) {
      for (const [owner, lines] of byOwner(this.outline(region, { onHidden }))) fresh.set(owner, lines);
      for (const owner of [region, ...descendants(region)]) if (this.seen.has(owner)) gone.add(owner);
    }

    const changes = new Map<Seen, Change>();
    for (const [owner, lines] of fresh) {
      const before = this.seen.get(owner);
      const refHolds = ({ ref }: Seen): boolean =>
        !ref || this.refs.stillNames(ref, owner, lines[0]?.line.ownName ?? lines[0]?.line.name ?? "");
      const isUnknown = !before && !isNew(owner);
      for (const change of compare(before ?? [], lines, refHolds)) {
        changes.set(change.seen, isUnknown ? { ...change, mark: "~" } : change);
      }
      this.remember(owner, lines);
      gone.delete(owner);
    }
    for (const owner of gone) {
      for (const seen of this.seen.get(owner) ?? []) changes.set(seen, { mark: "-", seen });
      this.seen.delete(owner);
      this.fields.delete(owner);
    }
    for (const element of nowHidden) this.hidden.add(element);
    const cut = newLines > NEW_LINES_LIMIT;
    if (cut) this.seenWhole = false;
    return { changes: netOf([...changes.values()].sort((a, b) => a.seen.order - b.seen.order)), cut };
  }

  private remember(owner: Element, lines: Seen[]): void {
    this.seen.set(owner, lines);
    const state = fieldState(owner);
    if (state !== undefined) this.fields.set(owner, state);
  }
}

function fieldState(element: Element): string | undefined {
  if (is(element, "input")) return `${element.checked} ${element.indeterminate} ${element.value}`;
  return is(element, "textarea") || is(element, "select") ? element.value : undefined;
}

function byOwner(lines: Iterable<Line>, isEnough?: (line: Line) => boolean): Map<Element, Seen[]> {
  const grouped = new Map<Element, Seen[]>();
  for (const line of lines) {
    // What cannot be seen counts as absent, so that its appearing is a change.
    if (line.invisible || line.role === "…") continue;
    if (isEnough?.(line)) break;
    const own = grouped.get(line.owner) ?? [];
    own.push(new Seen(line));
    grouped.set(line.owner, own);
  }
  return grouped;
}

/** Keeps a walk out of the far part of long lists, and tells which lists those were. */
function listLimiter(added: ReadonlySet<Element>): { admits(node: Node): boolean; skipped: Element[] } {
  const entered = new Map<Element | null, number>();
  const skipped: Element[] = [];
  return {
    skipped,
    admits(node) {
      if (!isElement(node) || added.has(node)) return true;
      const list = parentOf(node);
      const count = (entered.get(list) ?? 0) + 1;
      entered.set(list, count);
      if (list && count === LONG_LIST + 1) skipped.push(list);
      return count <= LONG_LIST || list === document.body;
    },
  };
}
