// The record that a control belongs to: a ref must die when a virtual list reuses its row.

import { oneLine } from "../../shared/text.ts";
import { dataOf, matchesCss, tagOf } from "../dom/direct.ts";
import { everyMatch } from "../dom/matches.ts";
import { briefly, onceATurn } from "../dom/memo.ts";
import { childrenOf, is, isElement, isText, lineage } from "../dom/tree.ts";

const ROWS = 'tr, li, article, [role="row"], [role="listitem"], [role="option"], [role="treeitem"], [role="article"]';
/** Text that changes as a row is used, or that every row has. */
const NOT_LEADING = 'button, select, textarea, script, style, svg, [role="button"], [contenteditable], [hidden]';
const UNMARKED_ROW_DEPTH = 4;

// The controls of one row, and of one list, ask about the same ancestors.
const isMarkedRow = briefly((element: Element) => matchesCss(element, ROWS));
const isUnmarkedRow = briefly(repeatsSiblings);
const leadOf = briefly(leadingText);
const mains = onceATurn(() => everyMatch('main, [role="main"]'));

/** The leading text of the row around the element; empty if it is in none. */
export function rowLead(element: Element): string {
  let depth = 0;
  for (const at of lineage(element)) {
    if (is(at, "body")) break;
    if (isMarkedRow(at) || (depth > 0 && depth <= UNMARKED_ROW_DEPTH && isUnmarkedRow(at))) {
      const lead = leadOf(at);
      if (lead) return lead;
    }
    depth++;
  }
  return "";
}

/** Lists made of plain elements show as siblings of one shape. So do a layout's panes, but one of those holds `main`. */
function repeatsSiblings(element: Element): boolean {
  const alike = (other: Element | null | undefined): boolean =>
    other !== null &&
    other !== undefined &&
    tagOf(other) === tagOf(element) &&
    other.classList[0] === element.classList[0] &&
    other.childElementCount === element.childElementCount &&
    other.lastElementChild?.localName === element.lastElementChild?.localName;
  if (!alike(element.previousElementSibling) && !alike(element.nextElementSibling)) return false;
  return !mains().some((main) => alike(lineage(main).find((at) => at.parentElement === element.parentElement)));
}

export function leadingText(row: Element): string {
  const texts = pieces(row);
  const first = texts.next().value ?? "";
  if (first.length > 3 || /\p{L}/u.test(first)) return first;
  // A position or an icon does not identify a record; a name after it does.
  const second = texts.next().value ?? "";
  return /\p{L}{3}/u.test(second) ? `${first} ${second}` : first;
}

/** Each stretch of text in order. Frameworks split one stretch over several nodes. */
function* pieces(element: Element): Generator<string, undefined> {
  let stretch = "";
  for (const child of childrenOf(element)) {
    if (isText(child)) stretch += dataOf(child);
    else if (isElement(child) && !matchesCss(child, NOT_LEADING)) {
      if (matchesCss(child, "b, i, em, strong, mark") || /[#:]\s*$/.test(stretch)) stretch += child.textContent;
      else {
        if (oneLine(stretch)) yield oneLine(stretch);
        stretch = "";
        yield* pieces(child);
      }
    }
  }
  if (oneLine(stretch)) yield oneLine(stretch);
}
