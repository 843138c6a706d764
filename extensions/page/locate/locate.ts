// Finds the element that a selector means, and says why not where it cannot.

import { Failure } from "../../shared/failure.ts";
import { badSelector, type Query, type Selector } from "../../shared/selector.ts";
import { oneLine, quote } from "../../shared/text.ts";
import { is, isOfLayer, within } from "../dom/tree.ts";
import { isPresented } from "../dom/visibility.ts";
import { describe } from "../outline/describe.ts";
import { spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { hintFor } from "../semantics/hints.ts";
import { openModal, partsInFront } from "../semantics/modal.ts";
import { nameOf } from "../semantics/names.ts";
import { roleOf } from "../semantics/roles.ts";
import { leadingText, rowLead } from "../semantics/rows.ts";
import { masker } from "../semantics/secrets.ts";
import { isSeen } from "../semantics/view.ts";
import { elementsMatching, matcher } from "./queries.ts";

const LISTED_MATCHES = 10;

export function locateAll({ query, row, hint, nth, of, source }: Selector, refs: Refs): Element[] {
  let matches: Element[];
  try {
    matches = matchesOf(query, refs).filter((element) => !isOfLayer(element));
  } catch (error) {
    if (!(error instanceof DOMException) || (query.kind !== "css" && query.kind !== "xpath")) throw error;
    throw badSelector(source, `it is not valid ${query.kind === "css" ? "CSS" : "XPath"}`);
  }
  const isRow = row && matcher(row);
  if (isRow) matches = matches.filter((element) => isRow(rowLead(element)));
  if (hint) matches = matches.filter((element) => clueTo(element) === hint.text);
  if (of !== undefined && matches.length !== of && matches.length > 0)
    throw new Failure(
      "element_missing",
      `${source} has ${matches.length} matches to count among, not ${of}`,
      "the page has changed; name the element in another way",
    );
  return nth === undefined ? matches : matches.slice(nth, nth + 1 || undefined);
}

/** The only match that a person could mean: one in front of any dialog, else one that is seen, else any that is laid out. */
export function locateOne(selector: Selector, refs: Refs): Element {
  const matches = locateAll(selector, refs);
  const first = (fits: (element: Element) => boolean): Element[] =>
    matches
      .values()
      .filter(fits)
      .take(LISTED_MATCHES + 1)
      .toArray();
  const seen = matches.length > 1 ? first(isSeen) : matches;
  const inFront = seen.length > 1 && openModal() ? partsInFront() : [];
  const usable = inFront.length ? first((match) => inFront.some((part) => within(match, part)) && isSeen(match)) : [];
  const visible = [usable, seen].find((some) => some.length) ?? first(isPresented);
  if (visible.length > 1) {
    const listed = visible.slice(0, LISTED_MATCHES).map((match) => {
      const row = rowLead(match);
      return `\n${mention(match, refs.of(match))}${row ? ` in ${quote(masker.abridge(row, 40))}` : ""}`;
    });
    const count = visible.length > LISTED_MATCHES ? `more than ${LISTED_MATCHES}` : visible.length;
    throw new Failure(
      "ambiguous_selector",
      `${selector.source} matches ${count} visible elements:${listed.join("")}`,
      "use one of these refs, or add >>row=TEXT or >>nth=N",
    );
  }
  const match = visible[0] ?? matches[0];
  if (!match)
    throw new Failure("element_missing", `nothing matches ${selector.source}`, "take a snapshot to see what is there");
  return match;
}

/** What tells an element that has no name from others of its kind. */
export function clueTo(element: Element): string {
  const role = roleOf(element);
  return hintFor(element, role, true) || masker.abridge(leadingText(element), 40) || hintFor(element, role, false);
}

/** An element in a few words, for an error. */
export function mention(element: Element, ref?: string): string {
  const role = roleOf(element);
  const line = describe(element, role, false);
  const name = masker.abridge(line.name || (is(element, "textarea") ? "" : leadingText(element)), 60);
  const id = element.getAttribute("id");
  const marker = id ? `#${id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  const kind = role === "generic" || !name ? masker.abridge(oneLine(element.localName + marker), 40) : role;
  return spell({ ...line, role: kind, name, states: "" }, ref);
}

/** The one control that has taken the place of a ref's, with the same role, name and row. */
function successorOf(number: number, refs: Refs): Element | undefined {
  const old = refs.canGiveOut ? refs.recall(number) : undefined;
  if (!old?.name || old.element?.isConnected) return undefined;
  const alike = matchesOf({ kind: "role", role: old.role, filters: { name: old.name } }, refs);
  const [only, another] = alike.filter((each) => rowLead(each) === old.row && isSeen(each));
  return another ? undefined : only;
}

function redrawn(number: number, successor: Element, refs: Refs): Failure {
  const ref = refs.of(successor);
  const cause = `@e${number} is no longer in the page, which now has ${mention(successor, ref)} in its place`;
  return new Failure("stale_ref", cause, `if that is what you mean, use ${ref}`);
}

/** Digits can be an identity, so even a countdown's ref goes stale. The error says how to go on. */
function renamed(number: number, element: Element, refs: Refs): Failure {
  const [row, before] = [rowLead(element), refs.recall(number)];
  const ref = refs.canGiveOut ? refs.of(element) : undefined;
  const where = row && row !== before?.row ? ` in ${quote(masker.abridge(row, 40))}` : "";
  const lasting = where ? undefined : lastingSelector(element, before?.name ?? "", refs);
  return new Failure(
    "stale_ref",
    `@e${number} now stands for something else: ${mention(element, ref)}${where}`,
    `if that is what you mean, use ${lasting ? `the selector ${lasting}, which lasts` : (ref ?? "a new snapshot")}`,
  );
}

/** For a name in which only numbers changed: its longest stretch of words, if that names nothing else. */
function lastingSelector(element: Element, oldName: string, refs: Refs): string | undefined {
  const wording = (name: string): string[] => name.split(/[\d.,:]*\d/);
  const parts = wording(oneLine(nameOf(element)));
  if (parts.join() !== wording(oldName).join()) return undefined;
  const [text = ""] = parts.map((part) => part.trim()).sort((a, b) => b.length - a.length);
  const source = `text=${text}`;
  const matches = /^[^"'>]+$/.test(text)
    ? locateAll({ source, query: { kind: "text", wording: { text, exact: false } } }, refs)
    : [];
  return matches.length === 1 && within(matches[0] ?? null, element) && masker.mask(text) === text ? source : undefined;
}

function matchesOf(query: Query, refs: Refs): Element[] {
  if (query.kind !== "ref") return elementsMatching(query);
  const successor = successorOf(query.number, refs);
  if (successor) throw redrawn(query.number, successor, refs);
  const { element, isStale } = refs.resolve(query.number);
  if (isStale) throw renamed(query.number, element, refs);
  return [element];
}
