// The options that a widget offers now, by their roles or, where it has none, by what its popup draws.

import { CONTROL_ROLES } from "../../shared/role-names.ts";
import { escapeRegExp, oneLine } from "../../shared/text.ts";
import { descendants, lineage, referenced, within } from "../dom/tree.ts";
import { isFloating } from "../dom/visibility.ts";
import type { Line } from "../outline/line.ts";
import { Outline } from "../outline/outline.ts";
import { editorText } from "../semantics/states.ts";
import { isSeen } from "../semantics/view.ts";

export const LISTS = '[role="listbox"], [role="menu"], [role="tree"], [role="grid"], [role="radiogroup"]';
const OPTION_ROLE = /^(option|menuitem\w*|treeitem|radio)$/;
const MOST_LINES = 5000;

export interface Option {
  element: Element;
  label: string;
}

/** The lists that the elements say they control. */
export function listsNamedBy(...owners: (Element | null)[]): Element[] {
  return owners
    .flatMap((owner) => (owner ? [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")] : []))
    .filter(isSeen);
}

/** The popups in which lines have appeared. */
export function popupsOf(appeared: Line[], opener: Element): Element[] {
  const popups = appeared.flatMap(({ owner, role }) => {
    const around = lineage(owner)
      .filter((at) => !within(opener, at))
      .toArray();
    const inFlow = around.find((at) => at.matches(LISTS)) ?? (OPTION_ROLE.test(role) ? owner.parentElement : null);
    // A list on the control's own line holds what has been chosen.
    const popup = around.findLast(isFloating) ?? (inFlow && !isLevelWith(inFlow, opener) ? inFlow : undefined);
    return popup && !popup.matches('[role="tooltip"], [role="status"], [role="alert"], [aria-live]') ? popup : [];
  });
  return [...new Set(popups)];
}

function isLevelWith(element: Element, other: Element): boolean {
  const [one, two] = [element.getBoundingClientRect(), other.getBoundingClientRect()];
  return one.top < two.bottom - 2 && two.top < one.bottom - 2;
}

export function optionsIn(popups: Element[]): Option[] {
  const outermost = popups.filter((popup) => !popups.some((other) => other !== popup && within(popup, other)));
  const lines = outermost
    .flatMap((popup) => new Outline().of(popup).take(MOST_LINES).toArray())
    .filter(({ invisible, role }) => !invisible && role !== "…");
  const kinds: ((line: Line) => boolean)[] = [
    ({ role }) => OPTION_ROLE.test(role),
    ({ role, actionable }) => actionable && (!CONTROL_ROLES.has(role) || /^(button|link|checkbox)$/.test(role)),
    ({ role, owner }) => role === "" && owner.matches("li, tr, [data-value], [data-index]"),
  ];
  const chosen = kinds.map((kind) => lines.filter(kind)).find((some) => some.length) ?? [];
  const byElement = new Map(chosen.map(({ owner, name }) => [owner, oneLine(name || editorText(owner))]));
  return [...byElement].map(([element, label]) => ({ element, label }));
}

export function loosely(text: string): string {
  return oneLine(text).normalize("NFKC").toLowerCase();
}

/** The scripts that put spaces between words. */
const IN_A_WORD = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]";

/** How often a name stands in a text, other than as a part of a longer word. */
export function mentions(text: string, name: string): number {
  const apart = `(?:(?<!${IN_A_WORD})|(?!${IN_A_WORD}))`;
  return text.match(new RegExp(apart + escapeRegExp(name) + apart, "gu"))?.length ?? 0;
}

/** An exact name comes first. A part of a label counts only if it is drawn apart, as a name is from its description. */
export function optionsNamed(options: Option[], wanted: string): Option[] {
  const sought = loosely(wanted);
  const tests: ((option: Option) => boolean)[] = [
    ({ label }) => label === oneLine(wanted),
    ({ label, element }) => loosely(label) === sought || loosely(editorText(element)) === sought,
    ({ element }) => ["data-value", "value"].some((name) => element.getAttribute(name) === wanted),
    ({ label }) => loosely(label).startsWith(sought) && /^\s*[(+][^\p{L}]*$/u.test(loosely(label).slice(sought.length)),
    ({ element }) => descendants(element).some((part) => loosely(part.textContent) === sought && standsApart(part)),
  ];
  return tests.map((test) => options.filter(test)).find((some) => some.length) ?? [];
}

function standsApart(part: Element): boolean {
  const isInline = (node: Node | null): boolean =>
    node instanceof Element
      ? getComputedStyle(node).display === "inline" && node.textContent.trim() !== ""
      : Boolean(node?.textContent?.trim());
  return getComputedStyle(part).display !== "inline" || !(isInline(part.previousSibling) || isInline(part.nextSibling));
}

/** Sorts labels by how much of the wanted text they have. */
export function nearest(labels: Iterable<string>, wanted: string): string[] {
  const sought = loosely(wanted);
  const pairs = Array.from({ length: Math.max(1, sought.length - 1) }, (_, at) => sought.slice(at, at + 2));
  const scored = [...labels].map((label) => ({
    label,
    score: pairs.filter((pair) => loosely(label).includes(pair)).length,
  }));
  return scored.sort((a, b) => b.score - a.score).map(({ label }) => label);
}
