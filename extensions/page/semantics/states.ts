// What a control's line says after its name.

import { MASK } from "../../shared/masker.ts";
import { abridge, oneLine, quote, words } from "../../shared/text.ts";
import { hasEditContext, is } from "../dom/tree.ts";
import { isEditingHost } from "./roles.ts";
import { isSecret } from "./secrets.ts";

const NOT_TYPED_INTO = words("button checkbox file hidden image radio reset submit");
/** Inputs that have a picker and take only values in their own format. */
export const PICKED_TYPES = words("color date datetime-local month range time week");
export const CHECKABLE_ROLES = words("checkbox menuitemcheckbox menuitemradio radio switch");

export function isField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return is(element, "textarea") || (is(element, "input") && !NOT_TYPED_INTO.has(element.type));
}

export function takesText(element: Element): boolean {
  return isField(element) || (element as HTMLElement).isContentEditable === true || hasEditContext(element);
}

export function isDisabled(element: Element): boolean {
  if (element.matches(":disabled") || element.closest('[aria-disabled="true"], :is(button, select):disabled'))
    return true;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return host !== undefined && isDisabled(host);
}

export function isReadOnly(element: Element): boolean {
  return (isField(element) && element.readOnly) || element.getAttribute("aria-readonly") === "true";
}

export function checkedState(element: Element): boolean | "mixed" {
  if (is(element, "input") && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  }
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  return state === "mixed" ? state : state === "true";
}

/** The value that a person sees in a control, unmasked. */
export function currentValue(element: Element): string | undefined {
  if (isField(element)) return element.value;
  if (is(element, "select")) return [...element.selectedOptions].map((option) => oneLine(option.label)).join(", ");
  if (is(element, "input")) return element.files ? [...element.files].map((file) => file.name).join(", ") : undefined;
  if (is(element, "progress") || is(element, "meter")) return element.getAttribute("value") ?? undefined;
  if (isEditingHost(element)) return editorText(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

/** One line for each paragraph. `innerText` doubles the breaks between paragraphs and differs between browsers. */
export function editorText(editor: Element): string {
  const lines = [""];
  const endLine = (): void => {
    if (lines.at(-1)) lines.push("");
  };
  const read = (node: Node): void => {
    if (node.nodeType === Node.TEXT_NODE) {
      const keepsSpaces = node.parentElement && getComputedStyle(node.parentElement).whiteSpaceCollapse !== "collapse";
      const text = keepsSpaces ? (node.nodeValue ?? "") : (node.nodeValue ?? "").replace(/[ \t\r\n]+/g, " ");
      if (keepsSpaces || text !== " " || lines.at(-1)) lines.push(`${lines.pop()}${text}`);
    } else if (is(node, "br")) lines.push("");
    else if (node.nodeType === Node.ELEMENT_NODE) {
      const { display } = getComputedStyle(node as Element);
      if (display === "none") return;
      if (!display.startsWith("inline")) endLine();
      node.childNodes.forEach(read);
      if (!display.startsWith("inline")) endLine();
    }
  };
  editor.childNodes.forEach(read);
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\ufeff\u200b]/g, "")
    .replace(/\n$/, "");
}

export function headingLevel(element: Element): number {
  return Number(element.getAttribute("aria-level") ?? /^h(\d)$/.exec(element.localName)?.[1] ?? 2);
}

export function statesOf(element: Element, role: string, name: string, actionable: boolean): string {
  const states: string[] = [];
  const aria = (state: string): string | null => element.getAttribute(`aria-${state}`);
  if (role === "heading") states.push(`level=${headingLevel(element)}`);
  if (is(element, "input") && (PICKED_TYPES.has(element.type) || element.type === "file")) {
    // As authored: a browser that has no picker for a type reports it as text.
    states.push(`type=${element.type}`);
  }
  const value = is(element, "select") && role === "listbox" ? undefined : currentValue(element);
  if (value?.trim()) states.push(`value=${isSecret(element) ? MASK : quote(value)}`);
  else if (isField(element) && oneLine(element.placeholder) && oneLine(element.placeholder) !== name) {
    states.push(`placeholder=${quote(oneLine(element.placeholder))}`);
  }
  if (actionable) {
    const checked = checkedState(element);
    if (checked) states.push(checked === "mixed" ? checked : CHECKABLE_ROLES.has(role) ? "checked" : "pressed");
    if (is(element, "option") ? element.selected : aria("selected") === "true") states.push("selected");
    const details = element.localName === "summary" ? element.parentElement : null;
    const expanded = is(details, "details") ? String(details.open) : aria("expanded");
    if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
    if (aria("current") && aria("current") !== "false") states.push("current");
    if (element.hasAttribute("required") || aria("required") === "true") states.push("required");
    if (aria("invalid") === "true") states.push("invalid");
    if (isReadOnly(element)) states.push("readonly");
    if (isDisabled(element)) states.push("disabled");
  }
  return states.map((state) => ` ${state}`).join("");
}

const ICON_CLASS = /(?:^|\s)(?:fa|bi|icon|glyphicon|mdi|ion|ti|lucide)-(?!fw|solid|regular|brands|lg|sm|\dx)([\w-]+)/;

/** A clue to the purpose of a control that has no name, from the author's markup. */
export function hintFor(element: Element): string {
  const icon = [element, element.firstElementChild]
    .map((at) => ICON_CLASS.exec(at?.getAttribute("class") ?? "")?.[1])
    .find(Boolean);
  const href = element.getAttribute("href")?.replace(/^(#|javascript:.*)$/s, "");
  return abridge(
    oneLine(icon || href || element.getAttribute("name") || element.getAttribute("id") || element.classList[0] || ""),
    40,
  );
}
