// What a browser does with a press, and with a drag, that the page did not cancel.

import type { Point } from "../../shared/geometry.ts";
import { is } from "../dom/tree.ts";
import { announceEdit } from "../input/text-entry.ts";
import { isField } from "../semantics/states.ts";

/** Where in a field the last press was. */
let anchor = 0;

/** Returns whether it began a selection of text. */
export function pressDefault(
  target: Element,
  point: Point,
  { detail, ctrlKey, metaKey, shiftKey }: PointerEventInit,
): boolean {
  const select = is(target, "option") && !target.disabled ? target.closest("select") : null;
  if (select && is(target, "option")) {
    if (select.multiple && (ctrlKey || metaKey)) target.selected = !target.selected;
    else select.selectedIndex = target.index;
    announceEdit(select);
  }
  slide(target, point);
  const caret = document.caretPositionFromPoint(point.x, point.y);
  if (isField(target) && !isSlider(target)) {
    if (caret?.offsetNode !== target || target.selectionStart === null) {
      if (detail === 2) target.select();
      return false;
    }
    const word =
      detail === 2
        ? new Intl.Segmenter(undefined, { granularity: "word" })
            .segment(target.value)
            .containing(Math.min(caret.offset, target.value.length - 1))
        : undefined;
    anchor = word?.index ?? (shiftKey ? target.selectionStart : caret.offset);
    selectTo(target, word ? anchor + word.segment.length : caret.offset);
    return true;
  }
  if (!caret || target.closest("button, input, select") || getComputedStyle(target).userSelect === "none") return false;
  const selection = getSelection();
  if (shiftKey && selection?.rangeCount) selection.extend(caret.offsetNode, caret.offset);
  else selection?.collapse(caret.offsetNode, caret.offset);
  if (detail === 2) {
    selection?.modify("move", "backward", "word");
    selection?.modify("extend", "forward", "word");
  }
  return true;
}

export function dragDefault({ target, selects }: { target: Element; selects?: boolean }, point: Point): void {
  slide(target, point);
  const caret = selects ? document.caretPositionFromPoint(point.x, point.y) : null;
  const selection = getSelection();
  if (!caret) return;
  if (!isField(target) && selection?.rangeCount && !is(caret.offsetNode, "input") && !is(caret.offsetNode, "textarea"))
    selection.extend(caret.offsetNode, caret.offset);
  else if (isField(target))
    selectTo(
      target,
      caret.offsetNode === target
        ? caret.offset
        : point.x < target.getBoundingClientRect().left
          ? 0
          : target.value.length,
    );
}

function selectTo(field: HTMLInputElement | HTMLTextAreaElement, offset: number): void {
  field.setSelectionRange(Math.min(anchor, offset), Math.max(anchor, offset), offset < anchor ? "backward" : "forward");
}

export function isSlider(element: Element | undefined): element is HTMLInputElement {
  return is(element, "input") && element.type === "range" && !element.disabled;
}

function slide(slider: Element, { x }: Point): void {
  if (!isSlider(slider)) return;
  const { left, width } = slider.getBoundingClientRect();
  const [min, max, before] = [Number(slider.min || 0), Number(slider.max || 100), slider.value];
  slider.value = String(min + ((max - min) * (x - left)) / width);
  if (slider.value !== before) slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
}
