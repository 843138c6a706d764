// Text entry: what can be refused beforehand, selecting the old text, and reading the new one back.

import { Failure } from "../../shared/failure.ts";
import { platform } from "../dom/platform.ts";
import { focusedElement, is, within } from "../dom/tree.ts";
import { mention } from "../locate/locate.ts";
import { drawnText } from "../semantics/editor-text.ts";
import { editorSurface, isCodeEditor, isEditorInput } from "../semantics/editors.ts";
import { roleOf } from "../semantics/roles.ts";
import { isSecret } from "../semantics/secrets.ts";
import { editorText, isField, isReadOnly, PICKED_TYPES, takesText } from "../semantics/states.ts";
import { widgetAround } from "../semantics/widgets.ts";

export interface EntryPlan {
  /**
   * A picker takes its value whole. A code editor needs its own select-all and a paste, both of which a terminal would
   * take for input. Rich text and fields take typing.
   */
  route: "picker" | "editor" | "terminal" | "rich" | "typing";
  /** The value in the form that the field takes. */
  value: string;
  before: string;
  /** Whether it holds a number, so that zeros in front mean nothing. */
  isNumeric: boolean;
  isCombobox: boolean;
  secret: boolean;
}

const FORMATS = new Map(
  Object.entries({
    color: "#rrggbb",
    date: "YYYY-MM-DD",
    "datetime-local": "YYYY-MM-DDTHH:MM",
    month: "YYYY-MM",
    number: "a number such as 12.5",
    time: "HH:MM, on a 24-hour clock",
    week: "YYYY-Www",
  }),
);

/** Checked here as well, since not every browser has these two types. */
const PATTERNS = new Map([
  ["month", /^\d{4,}-(0[1-9]|1[0-2])$/],
  ["week", /^\d{4,}-W(0[1-9]|[1-4]\d|5[0-3])$/],
  ["color", /^#[\da-f]{6}$/i],
]);

function inputType(input: HTMLInputElement): string {
  const authored = input.getAttribute("type")?.toLowerCase() ?? "";
  return PICKED_TYPES.has(authored) ? authored : input.type;
}

export function requireWritable(field: Element): void {
  if (!takesText(field)) {
    const hint = is(field, "select") ? "use select_option" : "give the selector of a text field";
    throw new Failure("element_action_failed", `${mention(field)} does not take text`, hint);
  }
  if (isReadOnly(field)) throw new Failure("element_disabled", `${mention(field)} is read-only`, "leave it as it is");
}

export function requireRoom(field: Element, length: number): void {
  const limit = isField(field) && field.type !== "number" ? field.maxLength : -1;
  if (limit < 0 || length <= limit) return;
  const cause = `${mention(field)} takes at most ${limit} characters, and would have to hold ${length}`;
  throw new Failure("invalid_args", cause, "shorten the text");
}

function acceptedValue(field: Element, typed: string): string {
  const value = typed.replace(/\r\n?/g, "\n");
  if (!is(field, "input")) return value;
  const type = inputType(field);
  if (!PICKED_TYPES.has(type) && type !== "number") {
    if (!value.includes("\n")) return value;
    throw new Failure(
      "invalid_args",
      `${mention(field)} holds one line`,
      "remove the line break; submit presses Enter",
    );
  }
  const wanted = value.trim().toUpperCase();
  const probe = document.createElement("input");
  Object.assign(probe, { type, min: field.min, max: field.max, step: field.step });
  if (type === "range") probe.setAttribute("value", field.getAttribute("value") ?? "");
  probe.value = wanted;
  const fits = type === "range" ? wanted !== "" && Number(probe.value) === Number(wanted) : probe.value !== "";
  if ((fits && PATTERNS.get(type)?.test(wanted) !== false) || (wanted === "" && probe.value === "")) return probe.value;
  const format = FORMATS.get(type) ?? `${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
  throw new Failure(
    "invalid_args",
    `${mention(field)} is a ${type} field and cannot hold that value`,
    `give ${format}`,
  );
}

/** Changes nothing. */
export function planEntry(field: Element, typed: string): EntryPlan {
  requireWritable(field);
  const value = acceptedValue(field, typed);
  const isPicker = is(field, "input") && PICKED_TYPES.has(inputType(field));
  const route = isPicker
    ? "picker"
    : isEditorInput(field)
      ? isCodeEditor(field)
        ? "editor"
        : "terminal"
      : isField(field)
        ? "typing"
        : "rich";
  if (route === "typing") requireRoom(field, value.length);
  return {
    route,
    value,
    before: textIn(field),
    isNumeric: roleOf(field) === "spinbutton",
    isCombobox:
      field.matches('[role="combobox"], [aria-autocomplete="list"], [aria-autocomplete="both"]') && route === "typing",
    secret: isSecret(field),
  };
}

export function takeFocus(element: Element): void {
  let host = element as HTMLElement;
  while (host.parentElement?.isContentEditable) host = host.parentElement;
  platform.focus(host);
  if (within(focusedElement(), host)) return;
  const hint = "click it, or use the element that has the focus";
  throw new Failure("element_action_failed", `${mention(element)} did not take the focus`, hint);
}

export function selectContents(field: Element): void {
  if (isField(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** Where a person's typing would go on. */
export function moveCaretToEnd(field: Element): void {
  if (isEditorInput(field) || !takesText(field)) return;
  if (!isField(field)) {
    selectContents(field);
    getSelection()?.collapseToEnd();
  } else if (field.selectionStart !== null) field.setSelectionRange(field.value.length, field.value.length);
  else if (field.value && !PICKED_TYPES.has(field.type)) {
    // Email and number fields have no selection API, but a new value puts the caret at its end.
    const { value } = field;
    field.value = "";
    field.value = value;
  }
}

export function announceEdit(control: Element): void {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

export function textIn(field: Element): string {
  const surface = editorSurface(field);
  return surface ? drawnText(surface).text : isField(field) ? field.value : editorText(field);
}

/** What the field's widget shows besides the field, such as a dial code or the chips that its text became. */
export function textBeside(field: Element): string {
  const widget = widgetAround(field);
  const labels = [...widget.querySelectorAll("button, [role=combobox]")].flatMap((part) => [
    part.getAttribute("title"),
    part.getAttribute("aria-label"),
  ]);
  return [
    widget === field ? (field.previousElementSibling?.textContent ?? "").slice(0, 200) : editorText(widget),
    ...labels,
  ].join(" ");
}
