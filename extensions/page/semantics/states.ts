// What a control's line says after its name.

import { MASK } from "../../shared/masker.ts";
import { oneLine, quote, words } from "../../shared/text.ts";
import { attributeOf, closest, hasAttribute, matchesCss, styleOf, tagOf } from "../dom/direct.ts";
import { everyMatch } from "../dom/matches.ts";
import { onceATurn } from "../dom/memo.ts";
import { focusedElement, hasEditContext, is, referenced } from "../dom/tree.ts";
import { showsTick } from "./icons.ts";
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
  if (matchesCss(element, ":disabled") || closest(element, '[aria-disabled="true"], :is(button, select):disabled'))
    return true;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return host !== undefined && isDisabled(host);
}

export function isReadOnly(element: Element): boolean {
  return (isField(element) && element.readOnly) || attributeOf(element, "aria-readonly") === "true";
}

export function checkedState(element: Element): boolean | "mixed" {
  if (is(element, "input") && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  }
  const state = attributeOf(element, "aria-checked") ?? attributeOf(element, "aria-pressed");
  return state === "mixed" ? state : state === "true";
}

/** The value that a person sees in a control, unmasked. */
export function currentValue(element: Element): string | undefined {
  if (isField(element)) return element.value;
  if (is(element, "select")) return [...element.selectedOptions].map((option) => oneLine(option.label)).join(", ");
  if (is(element, "input")) return element.files ? [...element.files].map((file) => file.name).join(", ") : undefined;
  if (is(element, "progress") || is(element, "meter")) return attributeOf(element, "value") ?? undefined;
  if (isEditingHost(element)) return editorText(element);
  return attributeOf(element, "aria-valuetext") ?? attributeOf(element, "aria-valuenow") ?? undefined;
}

/** One line for each paragraph. `innerText` doubles the breaks between paragraphs and differs between browsers. */
export function editorText(editor: Element): string {
  const lines = [""];
  const endLine = (): void => {
    if (lines.at(-1)) lines.push("");
  };
  const read = (node: Node): void => {
    if (node.nodeType === Node.TEXT_NODE) {
      const keepsSpaces = node.parentElement && styleOf(node.parentElement).whiteSpaceCollapse !== "collapse";
      const text = keepsSpaces ? (node.nodeValue ?? "") : (node.nodeValue ?? "").replace(/[ \t\r\n]+/g, " ");
      if (keepsSpaces || text !== " " || lines.at(-1)) lines.push(`${lines.pop()}${text}`);
    } else if (is(node, "br")) lines.push("");
    else if (node.nodeType === Node.ELEMENT_NODE) {
      const { display } = styleOf(node as Element);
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
  return Number(attributeOf(element, "aria-level") ?? /^h(\d)$/.exec(tagOf(element))?.[1] ?? 2);
}

/** What a datalist offers for the text that its field holds now. */
export function suggestionsFor(element: Element): string[] {
  if (!is(element, "input") || !element.list) return [];
  const typed = element.value.toLowerCase();
  const fits = ({ value, label, disabled }: HTMLOptionElement): boolean =>
    !disabled && value !== "" && `${value} ${label}`.toLowerCase().includes(typed);
  return [...element.list.options].filter(fits).map(({ value }) => value);
}

const SHOWN_SUGGESTIONS = 8;

function suggestionsShown(element: Element): string[] {
  const all = suggestionsFor(element);
  if (!all.length) return [];
  const rest = all.length > SHOWN_SUGGESTIONS ? `, and ${all.length - SHOWN_SUGGESTIONS} more` : "";
  return [`suggests=[${all.slice(0, SHOWN_SUGGESTIONS).map(quote).join(", ")}${rest}]`];
}

function rangeOf(element: Element, role: string): string[] {
  if (role !== "slider" && role !== "spinbutton") return [];
  return (["min", "max"] as const).flatMap((end) => {
    const given = attributeOf(element, `aria-value${end}`) ?? attributeOf(element, end);
    const value = Number.parseFloat(given ?? (role === "slider" ? { min: "0", max: "100" }[end] : ""));
    return Math.abs(value) < Number.MAX_SAFE_INTEGER ? `${end}=${value}` : [];
  });
}

const ITEM_ROLES = words("generic link listitem option menuitem tab treeitem");
const CHOSEN_STATES = words("checked mixed pressed selected current");
const CHOSEN_CLASS = /(^|\s|\sis-|^is-|[a-z]--?|_)(?<!not-|un-|non-|no-)(active|selected|highlighted|chosen)(\s|$)/;

const activeOptions = onceATurn(() => {
  const focused = focusedElement();
  const owners = [...everyMatch('[aria-activedescendant][aria-expanded="true"]'), ...(focused ? [focused] : [])];
  return new Set(owners.flatMap((owner) => referenced(owner, "aria-activedescendant")));
});

/** The option that Enter would choose. */
function isActiveOption(element: Element, role: string): boolean {
  if (!/^(option|menuitem|treeitem|gridcell|row)/.test(role) || is(element, "option")) return false;
  const hasFocus = /^(option|menuitem)/.test(role) && element === focusedElement();
  return hasFocus || activeOptions().has(element) || hasAttribute(element, "data-highlighted");
}

/** What a page shows of an item only by drawing it differently. */
function drawnStates(item: Element): string[] {
  if (item.firstElementChild && showsTick(item)) return ["ticked"];
  return CHOSEN_CLASS.test(attributeOf(item, "class") ?? "") ? ["highlighted"] : [];
}

export function statesOf(element: Element, role: string, name: string, actionable: boolean): string {
  const states: string[] = [];
  const aria = (state: string): string | null => attributeOf(element, `aria-${state}`);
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
  states.push(...rangeOf(element, role), ...suggestionsShown(element));
  if (actionable) {
    const checked = checkedState(element);
    if (checked) states.push(checked === "mixed" ? checked : CHECKABLE_ROLES.has(role) ? "checked" : "pressed");
    if (is(element, "option") ? element.selected : aria("selected") === "true") states.push("selected");
    const details = tagOf(element) === "summary" ? element.parentElement : null;
    const expanded = is(details, "details") ? String(details.open) : aria("expanded");
    if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
    if (aria("current") && aria("current") !== "false") states.push("current");
    if (isActiveOption(element, role)) states.push("highlighted");
    else if (ITEM_ROLES.has(role) && !states.some((state) => CHOSEN_STATES.has(state)))
      states.push(...drawnStates(element));
    if (hasAttribute(element, "required") || aria("required") === "true") states.push("required");
    if (aria("invalid") === "true") states.push("invalid");
    if (isReadOnly(element)) states.push("readonly");
    if (isDisabled(element)) states.push("disabled");
  }
  return states.map((state) => ` ${state}`).join("");
}

/** Whether an item says, or shows, that it is the chosen one. */
export function isMarkedChosen(item: Element): boolean {
  return (
    attributeOf(item, "aria-selected") === "true" ||
    checkedState(item) === true ||
    /(^|[\s_-])(?<!not-|un-)(selected|checked|chosen)(\s|$)/.test(attributeOf(item, "class") ?? "") ||
    item.querySelector(":checked") !== null ||
    (item.firstElementChild !== null && showsTick(item))
  );
}
