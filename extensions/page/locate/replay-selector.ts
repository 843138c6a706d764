// Selectors that name an element in a later visit to the page, where its ref means nothing.

import { parseSelector } from "../../shared/selector.ts";
import { oneLine, quote } from "../../shared/text.ts";
import { elementAt, is, within } from "../dom/tree.ts";
import { isPresented } from "../dom/visibility.ts";
import type { Refs } from "../outline/refs.ts";
import { nameOf } from "../semantics/names.ts";
import { roleOf } from "../semantics/roles.ts";
import { leadingText, rowLead } from "../semantics/rows.ts";
import { masker } from "../semantics/secrets.ts";
import { clueTo, locateAll } from "./locate.ts";

/** Past this many elements, searching the page would cost more than the action that is being recorded. */
const SEARCHED_ELEMENTS = 10_000;
/** A longer name is running text, which is likely to change. */
const LONGEST_NAME = 120;

function isFit(text: string): boolean {
  return text !== "" && text.length <= LONGEST_NAME && masker.mask(text) === text && !masker.knows(text);
}

/** Ways to say what the element is, best first. `words` is the text that one relies on, and `clue` a further filter. */
function* descriptions(element: Element, name: string): Generator<{ selector: string; words: string; clue?: string }> {
  const role = roleOf(element);
  const hasRole = role !== "generic" && role !== "none";
  if (hasRole && isFit(name)) yield { selector: `role=${role}[name=${quote(name)}]`, words: name };
  const hint = clueTo(element);
  const clue = isFit(hint) ? ` >>hint=${quote(hint)}` : "";
  if (hasRole) yield { selector: `role=${role}${name ? "" : '[name=""]'}`, words: "", clue };
  const text = hasRole || is(element, "textarea") ? "" : leadingText(element);
  if (isFit(text)) yield { selector: `text=${quote(text)}`, words: text };
  const [firstClass] = element.classList;
  yield { selector: CSS.escape(element.localName) + (firstClass ? `.${CSS.escape(firstClass)}` : ""), words: "", clue };
}

/** Whether a click on the text inside an element would be a click on the element. */
function standsFor(text: Element, element: Element): boolean {
  const { x, y, width, height } = text.getBoundingClientRect();
  return within(text, element) && within(elementAt(x + width / 2, y + height / 2), text);
}

/** A selector for the element: its role and name, then its row, and its position only if those leave a choice. */
export function replaySelector(
  element: Element,
  refs: Refs,
  known?: { name: string; row: string },
): string | undefined {
  const { name, row } = known ?? { name: oneLine(nameOf(element)), row: rowLead(element) };
  const canSearch = element.isConnected && !document.getElementsByTagName("*").item(SEARCHED_ELEMENTS);
  for (const { selector, words, clue = "" } of descriptions(element, name)) {
    const hasRow = isFit(row) && /[\p{L}\p{N}]/u.test(row) && row !== words;
    const inRow = `${selector}${hasRow ? ` >>row=${quote(row)}` : ""}${clue}`;
    // Unchecked, the narrowest form is the safe one: a replay stops at a selector with several matches.
    if (!canSearch) return inRow;
    const isIt = (match: Element): boolean =>
      match === element || (selector.startsWith("text=") && standsFor(match, element));
    // A control with no name is known by its row, even while that row is the only one.
    for (const tried of new Set([words ? selector : inRow, inRow])) {
      const matches = locateAll(parseSelector(tried), refs);
      const [chosen, rival] = matches.length > 1 ? matches.values().filter(isPresented).take(2) : matches;
      if (chosen && !rival && isIt(chosen)) return tried;
      const position = matches.findIndex(isIt);
      if (position < 0) break;
      if (tried === inRow) return `${tried} >>nth=${position}/${matches.length}`;
    }
  }
  return undefined;
}

/** As above, for a ref, which a wait may use after its element has gone. */
export function selectorForRef(number: number, refs: Refs): string | undefined {
  const seen = refs.recall(number);
  return seen?.element && replaySelector(seen.element, refs, seen.element.checkVisibility() ? undefined : seen);
}
