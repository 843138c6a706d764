// Which parts of the page to outline again in order to learn what changed.

import { holdsAtMost, inOrder, lineage } from "../dom/tree.ts";
import { isInline } from "../dom/visibility.ts";
import type { Touched } from "./mutations.ts";

/** CSS can change what is near an action without any mutation, so this much around it is always looked at. */
const NEIGHBOURHOOD = 500;
const SMALL = 300;
const JOINED = 'tr, li, label, [role="row"], [role="listitem"]';

function isSmall(element: Element): boolean {
  return holdsAtMost(element, NEIGHBOURHOOD);
}

export function neighbourhoodOf(element: Element): Element | undefined {
  let largest: Element | undefined;
  for (const at of lineage(element)) {
    if (!isSmall(at)) break;
    largest = at;
  }
  return largest;
}

/** The element whose outline, taken alone, gives the same lines as it has within the page. */
function unitAround(element: Element, hasLines: (element: Element) => boolean): Element {
  let unit = element;
  let needsBlock = true;
  for (const at of lineage(element)) {
    if (needsBlock || hasLines(at) || at.matches(JOINED)) {
      if (at !== element && !holdsAtMost(at, SMALL)) break;
      unit = at;
    }
    if (needsBlock) {
      const { display } = getComputedStyle(at);
      needsBlock = isInline(display) || display === "none";
    }
  }
  return unit;
}

/** The regions that cover the touched elements, large ones first. No small one is inside another. */
export function regionsFor(
  touched: Touched,
  extra: Element[],
  hasLines: (element: Element) => boolean,
): { large: Element[]; small: Element[] } {
  const small = new Set<Element>();
  const large = new Set<Element>();
  const include = (element: Element, onlyIfSmall: boolean): void => {
    if (!element.isConnected || lineage(element).some((at) => small.has(at))) return;
    if (isSmall(element)) small.add(unitAround(element, hasLines));
    else if (!onlyIfSmall) large.add(element);
  };
  for (const element of extra) include(element, false);
  // A long list that gained or lost items needs no second look: the items themselves tell.
  for (const element of touched.rearranged) include(element, true);
  for (const element of [...touched.restyled, ...touched.retexted, ...touched.added]) include(element, false);
  const outermost = (regions: Set<Element>): Element[] =>
    inOrder([...regions].filter((region) => !lineage(region).some((at) => at !== region && regions.has(at))));
  return { large: outermost(large), small: outermost(small) };
}
