// What to compare in a page that is too large to compare whole, and what the mutations tell about the rest of it.

import { holdsAtMost, inOrder, isElement, lineage, parentOf, within } from "../dom/tree.ts";
import { isInline } from "../dom/visibility.ts";
import { isOnScreen } from "../outline/viewport.ts";
import { sampledHits } from "../semantics/modal.ts";
import { leadingText } from "../semantics/rows.ts";
import { type Difference, Seen } from "./difference.ts";
import type { Touched } from "./mutations.ts";

const NEIGHBOURHOOD = 500;
const SMALL = 150;
/** Lists are looked at only this far, apart from their new items. */
const LONG_LIST = 150;
const MOST_REGIONS = 80;
const JOINED = 'tr, li, label, a, button, [role="row"], [role="listitem"]';

function largestAround(element: Element, size: number): Element | undefined {
  let largest: Element | undefined;
  for (const at of lineage(element)) {
    if (!holdsAtMost(at, size)) break;
    largest = at;
  }
  return largest;
}

/** CSS can change what is near an action without any mutation, so this much around it is always looked at. */
export function neighbourhoodOf(element: Element): Element | undefined {
  return largestAround(element, NEIGHBOURHOOD);
}

function outermost(elements: Iterable<Element>): Element[] {
  const all = new Set(elements);
  return inOrder(
    [...all].filter((each) => each.isConnected && !lineage(each).some((at) => at !== each && all.has(at))),
  );
}

export function regionsInView(neighbourhood: Element | undefined): Element[] {
  const sampled = [...new Set(sampledHits())].flatMap((hit) => largestAround(hit, SMALL) ?? []);
  return outermost(neighbourhood ? [neighbourhood, ...sampled] : sampled);
}

/** The element whose outline, taken alone, gives the same lines as it has within the page. */
function unitAround(element: Element): Element {
  let unit = element;
  let needsBlock = true;
  for (const at of lineage(element)) {
    if (!holdsAtMost(at, SMALL)) break;
    if (needsBlock || at.matches(JOINED)) unit = at;
    needsBlock &&= isInline(getComputedStyle(at).display);
  }
  return unit;
}

export function regionsAfter(before: Element[], touched: Touched): Element[] {
  const connected = (elements: Set<Element>): Element[] => [...elements].filter((each) => each.isConnected);
  const changed = connected(touched.changed);
  const small = changed.filter((each) => holdsAtMost(each, NEIGHBOURHOOD) || touched.revealed.has(each));
  const units = outermost([...connected(touched.added), ...small].map(unitAround));
  const chosen = units.length > MOST_REGIONS ? [...new Set([...units.filter(isOnScreen), ...units])] : units;
  return outermost([
    ...before,
    ...chosen.slice(0, MOST_REGIONS),
    ...(touched.isFlooded ? regionsInView(undefined) : []),
  ]);
}

/** Keeps a walk out of the far part of long lists. */
export function listLimiter(touched?: Touched): (node: Node) => boolean {
  const entered = new Map<Element | null, number>();
  return (node) => {
    if (!isElement(node)) return true;
    const list = parentOf(node);
    const count = (entered.get(list) ?? 0) + 1;
    entered.set(list, count);
    return count <= LONG_LIST || list === document.body || touched?.added.has(node) === true;
  };
}

/** Corrects a difference for the parts that only one side looked at: a line there is not new for being unread. */
export function inferred(
  found: Difference,
  before: Element[] | undefined,
  after: Element[] | undefined,
  touched: Touched,
): Difference {
  const isIn = (regions: Element[] | undefined, { line }: Seen): boolean =>
    !regions || regions.some((region) => within(line.owner, region));
  const came = new Map(found.came);
  const moved = new Set(found.moved);
  for (const [seen, { was }] of found.came) {
    if (was || isIn(before, seen)) continue;
    const { owner, group } = seen.line;
    const around = lineage(owner).toArray();
    if (around.some((at) => touched.wasRemoved.has(at))) {
      came.delete(seen);
      if (!group || group === owner) moved.add(seen);
    } else if (around.some((at) => touched.wasAdded.has(at) || touched.revealed.has(at))) continue;
    else if (
      touched.changed.values().some((each) => within(each, owner) || (within(owner, each) && holdsAtMost(each, 20)))
    )
      came.set(seen, { was: seen });
    else came.delete(seen);
  }
  const gone = found.gone.filter((old) => !old.line.owner.isConnected || isIn(after, old));
  const unread = [...touched.removed].filter(
    (each) => !each.isConnected && !gone.some(({ line }) => within(line.owner, each)),
  );
  const lineOf = (owner: Element): Seen =>
    new Seen({ owner, depth: 0, role: "", name: leadingText(owner), states: "", actionable: false }, "");
  const items = unread.filter((each) => each.matches('tr, li, article, [role="row"], [role="listitem"]'));
  return { came, moved, gone: [...gone, ...items.map(lineOf).filter(({ line }) => line.name)] };
}
