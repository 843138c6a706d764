// The elements that match each kind of query, apart from a ref.

import type { Query, Wording } from "../../shared/selector.ts";
import { escapeRegExp, oneLine, words } from "../../shared/text.ts";
import { queryPiercing } from "../dom/css.ts";
import { labelsOf } from "../dom/labels.ts";
import { childrenOf, descendants, is, isElement, isText, referenced, rootElement } from "../dom/tree.ts";
import { isPresented, isRendered, NEVER_SHOWN } from "../dom/visibility.ts";
import { nameOf } from "../semantics/names.ts";
import { canonicalRole, roleOf } from "../semantics/roles.ts";
import { checkedState, headingLevel, isDisabled } from "../semantics/states.ts";

export function elementsMatching(query: Exclude<Query, { kind: "ref" }>): Element[] {
  switch (query.kind) {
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

export function matcher({ text, exact }: Wording): (candidate: string) => boolean {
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
