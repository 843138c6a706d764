// Each action asks the whole document for its dialogs, spinners and the like. Such a search grows with the page, so its
// answer is kept until a mutation could have added to it.

import { briefly } from "./memo.ts";
import { isElement } from "./tree.ts";

/** After this many records, checking them would cost more than searching again. */
const MOST_RECORDS = 200;

const found = new Map<string, Element[]>();
const observer = new MutationObserver(review);
let recordsLeft = 0;

function review(records: MutationRecord[]): void {
  recordsLeft -= records.length;
  if (recordsLeft < 0) found.clear();
  for (const [css, known] of found) {
    const adds = ({ type, target, addedNodes }: MutationRecord): boolean =>
      type === "attributes"
        ? (target as Element).matches(css) && !known.includes(target as Element)
        : [...addedNodes].some((node) => isElement(node) && (node.matches(css) || node.querySelector(css)));
    if (records.some(adds)) found.delete(css);
  }
  if (!found.size) observer.disconnect();
}

/** The document's matches, in order, for a selector that looks only at an element's own tag and attributes. */
export function everyMatch<Kind extends Element = Element>(css: string): Kind[] {
  if (document.readyState === "loading") return [...document.querySelectorAll<Kind>(css)];
  review(observer.takeRecords());
  if (!found.size) {
    recordsLeft = MOST_RECORDS;
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  }
  const known = found.get(css) ?? [...document.querySelectorAll(css)];
  found.set(css, known);
  return known.filter((element): element is Kind => element.getRootNode() === document && element.matches(css));
}

const isInDocument = briefly((css: string) => everyMatch(css).length > 0);

/** Whether there is a match inside the element, for the same kind of selector. */
export function holdsMatch(element: Element, css: string): boolean {
  return (element.getRootNode() !== document || isInDocument(css)) && element.querySelector(css) !== null;
}
