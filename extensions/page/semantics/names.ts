// Accessible names, by accname 1.2 and HTML-AAM. Step numbers are accname's.

import { attributeOf, dataOf, matchesCss, styleOf, tagOf } from "../dom/direct.ts";
import { isBarePhrase } from "../dom/flow.ts";
import { labelsOf } from "../dom/labels.ts";
import { childrenOf, is, isElement, isSvg, isText, lineage, referenced } from "../dom/tree.ts";
import { NEVER_SHOWN } from "../dom/visibility.ts";
import { pseudoText } from "./pseudo-text.ts";
import { NAMED_BY_CONTENT, roleOf } from "./roles.ts";
import { shownValue } from "./secrets.ts";

interface Traversal {
  readonly root: Element;
  readonly visited: Set<Element>;
  readonly viaLabelledBy: boolean;
  /** A hidden node that is referenced directly contributes all of its content. */
  readonly includesHidden: boolean;
}

export function nameOf(element: Element): string {
  const traversal = { root: element, visited: new Set<Element>(), viaLabelledBy: false, includesHidden: false };
  return alternative(element, traversal, false)
    .replace(/[ \t\n\r\f]+/g, " ")
    .trim();
}

function isBlank(text: string | null | undefined): boolean {
  return !text || /^[ \t\n\r\f]*$/.test(text);
}

function isAriaHidden(element: Element): boolean {
  return attributeOf(element, "aria-hidden") === "true";
}

function isHidden(element: Element): boolean {
  return (
    styleOf(element).visibility !== "visible" ||
    lineage(element).some((at) => isAriaHidden(at) || styleOf(at).display === "none")
  );
}

function viaReference(element: Element, traversal: Traversal, viaLabelledBy: boolean): string {
  return alternative(element, { ...traversal, viaLabelledBy, includesHidden: isHidden(element) }, true);
}

function alternative(element: Element, traversal: Traversal, nested: boolean): string {
  if (traversal.visited.has(element)) return "";
  if (!traversal.viaLabelledBy) {
    // 2B
    const labelled = referenced(element, "aria-labelledby")
      .map((label) => viaReference(label, traversal, true))
      .join(" ");
    if (!isBlank(labelled)) return labelled;
  }
  traversal.visited.add(element);
  const role = roleOf(element);
  if (nested && element !== traversal.root) {
    const embedded = embeddedValue(element, role, traversal);
    if (embedded !== undefined) return embedded;
  }
  const label = attributeOf(element, "aria-label");
  if (label && !isBlank(label) && !is(element, "slot")) return label; // 2D
  const native = role === "none" && !nested ? "" : hostLanguageName(element, traversal);
  if (!isBlank(native)) return native;
  // What CSS draws in an input is its look, such as the tick of a checkbox that is not checked.
  const byContent = (nested || NAMED_BY_CONTENT.has(role)) && !matchesCss(element, "input, select, textarea");
  const content = byContent ? contentOf(element, traversal) : "";
  if (!isBlank(content)) return content;
  // 2I
  const fallbacks = role === "none" && nested ? [] : ["title", "placeholder", "aria-placeholder"];
  return fallbacks.map((name) => attributeOf(element, name)).find((text) => !isBlank(text)) ?? content;
}

/** 2C: a control inside another's label counts with its value. */
function embeddedValue(element: Element, role: string, traversal: Traversal): string | undefined {
  const value = is(element, "input") || is(element, "textarea") ? shownValue(element, element.value) : undefined;
  switch (role) {
    case "textbox":
    case "searchbox":
      return value ?? element.textContent ?? "";
    case "combobox":
    case "listbox": {
      if (value !== undefined) return value;
      if (is(element, "select")) return [...element.selectedOptions].map((option) => option.label).join(" ");
      const chosen = [...element.querySelectorAll('[aria-selected="true"]')];
      if (!chosen.length && role === "combobox") return contentOf(element, traversal);
      return chosen.map((option) => alternative(option, traversal, true)).join(" ");
    }
    case "slider":
    case "spinbutton":
    case "progressbar":
    case "scrollbar":
    case "meter":
      return (
        attributeOf(element, "aria-valuetext") ??
        attributeOf(element, "aria-valuenow") ??
        value ??
        attributeOf(element, "value") ??
        ""
      );
    case "menu":
      return "";
    default:
      return undefined;
  }
}

const CAPTIONS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"],
]);

/** 2E */
function hostLanguageName(element: Element, traversal: Traversal): string {
  const labelled = labelsOf(element)
    .map((label) => viaReference(label, traversal, traversal.viaLabelledBy))
    .filter((text) => !isBlank(text))
    .join(" ");
  if (labelled) return labelled;
  if (is(element, "input")) return buttonCaption(element);
  if (is(element, "img") || is(element, "area")) return element.alt;
  if (is(element, "optgroup") || is(element, "option")) return attributeOf(element, "label") ?? "";
  if (isSvg(element)) {
    return element.querySelector(":scope > title")?.textContent ?? "";
  }
  const tag = CAPTIONS.get(tagOf(element));
  const caption = tag && element.querySelector(`:scope > ${tag}`);
  return caption ? viaReference(caption, traversal, traversal.viaLabelledBy) : "";
}

/** Default captions are fixed, so that they do not vary with the browser or its language. */
function buttonCaption(input: HTMLInputElement): string {
  const value = input.getAttribute("value");
  switch (input.type) {
    case "button":
      return value ?? "";
    case "submit":
      return value ?? "Submit";
    case "reset":
      return value ?? "Reset";
    case "image":
      return input.alt || value || input.title || "Submit";
    default:
      return "";
  }
}

/** 2F */
function contentOf(element: Element, traversal: Traversal, style = styleOf(element)): string {
  const shows = traversal.includesHidden || style.visibility === "visible";
  let text = shows ? pseudoText(element, "::before", traversal.includesHidden) : "";
  const owned = referenced(element, "aria-owns");
  for (const child of owned.length ? [...childrenOf(element), ...owned] : childrenOf(element)) {
    if (isText(child)) text += shows ? transformed(dataOf(child), style.textTransform) : "";
    else if (isElement(child)) text += childText(child, traversal);
  }
  return text + (shows ? pseudoText(element, "::after", traversal.includesHidden) : "");
}

function childText(child: Element, traversal: Traversal): string {
  if (NEVER_SHOWN.has(tagOf(child))) return "";
  const style = styleOf(child);
  const { display } = style;
  if (display === "inline" && isBarePhrase(child) && !traversal.visited.has(child)) {
    traversal.visited.add(child);
    return contentOf(child, traversal, style);
  }
  if (!traversal.includesHidden && (display === "none" || isAriaHidden(child))) return ""; // 2A
  if (is(child, "br")) return " ";
  const shows = traversal.includesHidden || style.visibility === "visible";
  const text = shows ? alternative(child, traversal, true) : contentOf(child, traversal);
  const runsOn = (display === "inline" || display === "contents") && !is(child, "img");
  return runsOn ? text : ` ${text} `;
}

function transformed(text: string, transform: string): string {
  switch (transform) {
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    case "capitalize":
      return text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
    default:
      return text;
  }
}
