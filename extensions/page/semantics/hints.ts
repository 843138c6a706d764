// A clue to the purpose of a control that has no name.

import { oneLine, words } from "../../shared/text.ts";
import { is, isElement, isText, lineage, referenced } from "../dom/tree.ts";
import { iconsIn } from "./icons.ts";
import { masker } from "./secrets.ts";
import { CHECKABLE_ROLES, editorText } from "./states.ts";
import { isSeen } from "./view.ts";

const FIELD_ROLES = words("checkbox combobox listbox radio searchbox slider spinbutton switch textbox");
const CONTROLS =
  'input:not([type="hidden"]), select, textarea, button, [contenteditable], [role="combobox"], [role="slider"], [role="switch"], [role="checkbox"], [role="menu"]';
const LEVELS = 4;
const LONGEST_LABEL = 80;

/** With `saysEnough`, only a label counts: the control's content tells more than its markup would. */
export function hintFor(element: Element, role: string, saysEnough: boolean): string {
  const attribute = (name: string): string | null => element.getAttribute(name);
  const isField = FIELD_ROLES.has(role);
  const label = isField ? textBeside(element, CHECKABLE_ROLES.has(role)) || placeholderOf(element) : undefined;
  if (label || saysEnough) return masker.abridge(oneLine(label ?? ""), 40);
  const clue =
    element
      .getAttributeNames()
      .filter((name) => /^data-.*(tooltip|title)/.test(name))
      .map(attribute)
      .find((text) => text && text !== "true") ||
    iconsIn(element)[0] ||
    attribute("href")?.replace(/^(#|javascript:.*)$/s, "") ||
    attribute("name") ||
    attribute("id") ||
    element.classList[0];
  return masker.abridge(oneLine(clue ?? ""), 40);
}

function placeholderOf(field: Element): string | undefined {
  const drawn = field.matches("[data-placeholder]") ? field : field.querySelector("[data-placeholder]");
  return drawn?.getAttribute("data-placeholder") || referenced(field, "aria-describedby")[0]?.textContent;
}

/** The short text that stands before the field, or after a checkbox, with no other control between them. */
function textBeside(field: Element, follows: boolean): string | undefined {
  for (const at of lineage(field).take(LEVELS)) {
    if (is(at, "body") || is(at, "form") || is(at, "tr")) break;
    const onward = textAlong(at, follows ? "nextSibling" : "previousSibling");
    const found = onward === undefined && follows ? textAlong(at, "previousSibling") : onward;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Empty if another control, or running text, comes first. Nothing if the siblings hold neither. */
function textAlong(from: Element, way: "nextSibling" | "previousSibling"): string | undefined {
  for (let node = from[way]; node; node = node[way]) {
    if (isElement(node) ? !isSeen(node) || node.matches('[aria-hidden="true"]') : !isText(node)) continue;
    if (isElement(node) && (node.matches(CONTROLS) || node.querySelector(CONTROLS))) return "";
    const text = oneLine(isElement(node) ? editorText(node) : (node.textContent ?? ""));
    if (/[\p{L}\p{N}]/u.test(text)) return text.length > LONGEST_LABEL ? "" : text;
  }
  return undefined;
}
