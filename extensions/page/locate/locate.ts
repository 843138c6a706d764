import { Failure } from "../../shared/failure.ts";
import { badSelector, type Query, type Selector, type Wording } from "../../shared/selector.ts";
import { abridge, escapeRegExp, oneLine, quote, words } from "../../shared/text.ts";
import { queryPiercing } from "../dom/css.ts";
import { labelsOf } from "../dom/labels.ts";
import {
  childrenOf,
  descendants,
  is,
  isElement,
  isOfLayer,
  isText,
  referenced,
  rootElement,
  within,
} from "../dom/tree.ts";
import { isPresented, isRendered, NEVER_SHOWN } from "../dom/visibility.ts";
import { describe } from "../outline/describe.ts";
import { spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { hintFor } from "../semantics/hints.ts";
import { openModal, partsInFront } from "../semantics/modal.ts";
import { nameOf } from "../semantics/names.ts";
import { canonicalRole, roleOf } from "../semantics/roles.ts";
import { leadingText, rowLead } from "../semantics/rows.ts";
import { masker } from "../semantics/secrets.ts";
import { checkedState, headingLevel, isDisabled } from "../semantics/states.ts";
import { isSeen } from "../semantics/view.ts";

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
      return `\n${mention(match, refs.of(match))}${row ? ` in ${quote(masker.mask(abridge(row, 40)))}` : ""}`;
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
  return hintFor(element, role, true) || abridge(leadingText(element), 40) || hintFor(element, role, false);
}

/** An element in a few words, for an error. */
export function mention(element: Element, ref?: string): string {
  const role = roleOf(element);
  const line = describe(element, role, false);
  const name = abridge(line.name || (is(element, "textarea") ? "" : leadingText(element)), 60);
  const id = element.getAttribute("id");
  const marker = id ? `#${id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  const kind = role === "generic" || !name ? abridge(oneLine(element.localName + marker), 40) : role;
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
  const where = row && row !== before?.row ? ` in ${quote(masker.mask(abridge(row, 40)))}` : "";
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
  switch (query.kind) {
    case "ref": {
      const successor = successorOf(query.number, refs);
      if (successor) throw redrawn(query.number, successor, refs);
      const { element, isStale } = refs.resolve(query.number);
      if (isStale) throw renamed(query.number, element, refs);
      return [element];
    }
    case "css":
      return queryPiercing(query.source);
    case "xpath":
      return byXPath(query.source);
    case "role":
      return byRole(canonicalRole(query.role), query.filters);
    case "text":
      return byText(query.wording);
    case "label":
      return byLabel(matcher(query.wording));
    case "testid":
      return queryPiercing(`[data-testid="${CSS.escape(query.wording.text)}"]`);
    default: {
      const matches = matcher(query.wording);
      return queryPiercing(`[${query.kind}]`).filter((element) => matches(element.getAttribute(query.kind) ?? ""));
    }
  }
}

function matcher({ text, exact }: Wording): (candidate: string) => boolean {
  const wanted = oneLine(text);
  const part = new RegExp(escapeRegExp(wanted), "i");
  return (candidate) => (exact ? oneLine(candidate) === wanted : part.test(oneLine(candidate)));
}

function byXPath(expression: string): Element[] {
  const found = document.evaluate(expression, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)).flatMap((node) =>
    node && isElement(node) ? node : (node?.parentElement ?? []),
  );
}

function byRole(role: string, { name, ...states }: Record<string, string>): Element[] {
  const stateOf = (element: Element, state: string): unknown => {
    if (state === "level") return headingLevel(element);
    if (state === "disabled") return isDisabled(element);
    if (state === "checked" || state === "pressed") return checkedState(element);
    return is(element, "option") ? element.selected : element.getAttribute(`aria-${state}`) === "true";
  };
  const candidates = descendants(document)
    .filter((element) => roleOf(element) === role)
    .filter((element) => Object.entries(states).every(([state, wanted]) => String(stateOf(element, state)) === wanted))
    .toArray();
  const isExposed = (element: Element): boolean => isRendered(element) || isPresented(element);
  if (name === undefined) return candidates.filter(isExposed);
  const wanted = oneLine(name);
  const named = candidates
    .map((element) => ({ element, name: oneLine(nameOf(element)) }))
    .filter((each) => each.name.toLowerCase() === wanted.toLowerCase() && isExposed(each.element));
  const exact = named.filter((each) => each.name === wanted);
  return (exact.length ? exact : named).map((each) => each.element);
}

function byLabel(matches: (text: string) => boolean): Element[] {
  const textOf = (label: Element): string =>
    [...childrenOf(label)]
      .map((child) =>
        isText(child)
          ? child.data
          : isElement(child) && !is(child, "select") && !is(child, "textarea")
            ? textOf(child)
            : "",
      )
      .join("");
  return queryPiercing(
    "input, textarea, select, button, meter, output, progress, [aria-label], [aria-labelledby]",
  ).filter((element) => {
    const labelledBy = referenced(element, "aria-labelledby").map(textOf).join(" ");
    const labels = [element.getAttribute("aria-label"), labelledBy, ...labelsOf(element).map(textOf)];
    return labels.some((label) => label && matches(label));
  });
}

const BREAKS_WORDS = words("br div p li td th tr dd dt h1 h2 h3 h4 h5 h6 option section");

/** The innermost elements whose text matches. */
function byText(wording: Wording): Element[] {
  const matches = matcher(wording);
  const found: Element[] = [];
  const visit = (element: Element): string => {
    if (NEVER_SHOWN.has(element.localName) || is(element, "textarea")) return "";
    const foundBefore = found.length;
    const isButton = is(element, "input") && ["button", "submit", "reset"].includes(element.type);
    let text = isButton ? element.value : "";
    for (const child of childrenOf(element)) {
      text += isText(child) ? child.data : isElement(child) ? visit(child) : "";
    }
    if (
      found.length === foundBefore &&
      text.length >= wording.text.length / 2 &&
      !is(element, "slot") &&
      matches(text)
    ) {
      found.push(element);
    }
    return BREAKS_WORDS.has(element.localName) ? ` ${text} ` : text;
  };
  const root = rootElement();
  if (root) visit(root);
  return found;
}
