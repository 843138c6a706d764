// What a browser does with a key that the page did not cancel.

import type { KeyStep } from "../../shared/input-steps.ts";
import { editCommand, textOf } from "../../shared/keys.ts";
import { is, lineage } from "../dom/tree.ts";
import { type Direction, paneFor, scrollPane, scrolls } from "../input/scroll.ts";
import { announceEdit } from "../input/text-entry.ts";
import { isField, PICKED_TYPES, takesText } from "../semantics/states.ts";
import { caretMoveFor, moveCaret } from "./caret.ts";
import { commitEdit, moveFocus, radioGroup, tabToNext } from "./focus.ts";

const LINE_PIXELS = 40;
const BUTTONS =
  'button, summary, input:is([type="button"], [type="submit"], [type="reset"], [type="image"], [type="file"])';
const SUBMITS = 'button:not([type="button"], [type="reset"]), input:is([type="submit"], [type="image"])';

export function keyDownDefault(target: Element, { key, modifiers }: KeyStep): void {
  const shift = modifiers.includes("Shift");
  const command = editCommand(key, modifiers);
  const text = textOf(key, modifiers);
  if (command === "selectAll" && isField(target)) target.select();
  else if (command) document.execCommand(command);
  else if (key.key === "Tab") tabToNext(shift);
  else if (key.key === "Escape") closeTopmost();
  else if (key.key === "Enter") enter(target, shift);
  else if (stepValue(target, key.key) || stepChoice(target, key.key, text)) return;
  else if (takesText(target))
    edit(target, key.key, text, modifiers.includes("Control") || modifiers.includes("Alt"), shift);
  else if (!(text === " " && isPressedBySpace(target))) scrollByKey(target, text === " " && shift ? "PageUp" : key.key);
}

export function keyUpDefault(target: Element, { key }: KeyStep): void {
  if (key.key === " " && isPressedBySpace(target)) activate(target);
}

/** The click that a key makes. */
function activate(control: Element): void {
  const init = { pointerId: -1, view: window, bubbles: true, cancelable: true, composed: true };
  if (!control.matches(":disabled")) control.dispatchEvent(new PointerEvent("click", init));
}

function isPressedBySpace(target: Element): target is HTMLElement {
  return target.matches(`${BUTTONS}, input:is([type="checkbox"], [type="radio"])`);
}

function edit(target: Element, key: string, text: string, byWord: boolean, shift: boolean): void {
  const move = caretMoveFor(key, byWord, shift);
  if (text) document.execCommand("insertText", false, text);
  else if (move) moveCaret(target, move);
  else if (key === "Backspace" || key === "Delete") {
    if (byWord) moveCaret(target, { forward: key === "Delete", unit: "word", extend: true });
    document.execCommand(key === "Delete" ? "forwardDelete" : "delete");
  }
}

function enter(target: Element, shift: boolean): void {
  if (target.matches(`${BUTTONS}, a[href], area[href]`)) activate(target);
  else if (is(target, "input")) {
    const init = { inputType: "insertLineBreak", bubbles: true, cancelable: true, composed: true };
    if (isField(target) && !target.dispatchEvent(new InputEvent("beforeinput", init))) return;
    commitEdit();
    if (target.form) submitImplicitly(target.form);
  } else if (takesText(target)) document.execCommand(shift || isField(target) ? "insertLineBreak" : "insertParagraph");
}

/** HTML's implicit submission: the default button is pressed; with none, a form with a single field is sent. */
function submitImplicitly(form: HTMLFormElement): void {
  // A control named "elements" or "requestSubmit" hides the form's own.
  const controls = [...(form.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("button, input")].filter(
    (control) => control.form === form,
  );
  const button = controls.find((control) => control.matches(SUBMITS));
  if (button) activate(button);
  else if (controls.filter(isField).length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function closeTopmost(): void {
  const popover = [...document.querySelectorAll<HTMLElement>(':popover-open:not([popover="manual"])')].at(-1);
  if (popover) popover.hidePopover();
  else [...document.querySelectorAll<HTMLDialogElement>('dialog:modal:not([closedby="none"])')].at(-1)?.requestClose();
}

function stepValue(target: Element, key: string): boolean {
  if (!is(target, "input") || target.readOnly || (target.type !== "number" && !PICKED_TYPES.has(target.type)))
    return false;
  const isRange = target.type === "range";
  const before = target.value;
  if (key === "ArrowUp" || (isRange && key === "ArrowRight")) stepBy(target, 1);
  else if (key === "ArrowDown" || (isRange && key === "ArrowLeft")) stepBy(target, -1);
  else if (isRange && (key === "Home" || key === "End"))
    target.value = key === "Home" ? target.min || "0" : target.max || "100";
  else return isRange;
  if (target.value !== before) announceEdit(target);
  return true;
}

/** With no fixed step, `stepUp` throws, and the keys go by ones. */
function stepBy(field: HTMLInputElement, way: 1 | -1): void {
  if (field.step.toLowerCase() !== "any") {
    field.stepUp(way);
    return;
  }
  const [least, most] = [Number(field.min || -Infinity), Number(field.max || Infinity)];
  const next = Math.max(least, Math.min(most, Number(field.value) + way));
  if (!Number.isNaN(next)) field.value = String(Number(next.toPrecision(15)));
}

function stepChoice(target: Element, key: string, text: string): boolean {
  const step = /^Arrow(Down|Right)$/.test(key) ? 1 : /^Arrow(Up|Left)$/.test(key) ? -1 : 0;
  if (is(target, "input") && target.type === "radio" && step) {
    const group = radioGroup(target).filter((radio) => !radio.disabled);
    const next = group.at((group.indexOf(target) + step) % group.length);
    moveFocus(next);
    if (next) activate(next);
    return true;
  }
  if (!is(target, "select")) return false;
  const options = [...target.options].filter((option) => !option.matches(":disabled") && !option.hidden);
  const at = options.findIndex((option) => option.selected);
  const onward = [...options.slice(at + 1), ...options.slice(0, at + 1)];
  const typed = text.trim()
    ? onward.find(({ label }) => label.toLowerCase().startsWith(text.toLowerCase()))
    : undefined;
  const next = step ? options[at + step] : key === "Home" ? options[0] : key === "End" ? options.at(-1) : typed;
  if (next && next !== options[at]) {
    target.selectedIndex = next.index;
    announceEdit(target);
  }
  return true;
}

const SCROLLS: Record<string, [Direction, number?]> = {
  ArrowUp: ["up", LINE_PIXELS],
  ArrowDown: ["down", LINE_PIXELS],
  ArrowLeft: ["left", LINE_PIXELS],
  ArrowRight: ["right", LINE_PIXELS],
  PageUp: ["up"],
  PageDown: ["down"],
  " ": ["down"],
  Home: ["up", 2 ** 30],
  End: ["down", 2 ** 30],
};

function scrollByKey(target: Element, key: string): void {
  const [direction, amount] = SCROLLS[key] ?? [];
  if (!direction) return;
  const pane =
    lineage(target).find((at) => scrolls(at, direction === "up" || direction === "down")) ?? paneFor(direction);
  if (pane) scrollPane(pane, direction, amount);
}
