// Moving the caret, which no editing command does.

import { is } from "../dom/tree.ts";
import { isField } from "../semantics/states.ts";

type Unit = "character" | "word" | "line" | "lineboundary" | "documentboundary";

export interface CaretMove {
  forward: boolean;
  unit: Unit;
  extend: boolean;
}

export function caretMoveFor(key: string, byWord: boolean, extend: boolean): CaretMove | undefined {
  const units: Record<string, Unit> = {
    ArrowLeft: byWord ? "word" : "character",
    ArrowRight: byWord ? "word" : "character",
    ArrowUp: "line",
    ArrowDown: "line",
    Home: byWord ? "documentboundary" : "lineboundary",
    End: byWord ? "documentboundary" : "lineboundary",
  };
  const unit = units[key];
  return unit && { forward: /Right|Down|End/.test(key), unit, extend };
}

export function moveCaret(editable: Element, move: CaretMove): void {
  if (isField(editable)) {
    moveInField(editable, move);
    return;
  }
  const selection = getSelection();
  if (move.unit !== "documentboundary") {
    selection?.modify(move.extend ? "extend" : "move", move.forward ? "forward" : "backward", move.unit);
    return;
  }
  selection?.[move.extend ? "extend" : "collapse"](editable, move.forward ? editable.childNodes.length : 0);
}

function moveInField(field: HTMLInputElement | HTMLTextAreaElement, move: CaretMove): void {
  if (is(field, "input") && field.selectionStart === null) {
    moveInOpaqueField(field, move);
    return;
  }
  const { selectionDirection, value } = field;
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const [anchor, head] = selectionDirection === "backward" ? [end, start] : [start, end];
  const collapses = !move.extend && start !== end && move.unit === "character";
  const unit = move.unit === "line" && is(field, "input") ? "documentboundary" : move.unit;
  const to = collapses ? (move.forward ? end : start) : offsetAfter(value, head, move.forward, unit);
  if (move.extend)
    field.setSelectionRange(Math.min(anchor, to), Math.max(anchor, to), to < anchor ? "backward" : "forward");
  else field.setSelectionRange(to, to);
}

/** How far from the end of its text each such field's caret is, which typing and Backspace leave unchanged. */
const distancesFromEnd = new WeakMap<HTMLInputElement, number>();

/** Email and number fields hide their caret, but keep the one that they had while they were text fields. */
function moveInOpaqueField(field: HTMLInputElement, move: CaretMove): void {
  const { type } = field;
  if (!distancesFromEnd.has(field)) {
    field.addEventListener("blur", () => distancesFromEnd.delete(field), { once: true });
  }
  field.type = "text";
  const caret = Math.max(0, field.value.length - (distancesFromEnd.get(field) ?? 0));
  field.setSelectionRange(caret, caret);
  moveInField(field, move);
  distancesFromEnd.set(field, field.value.length - (field.selectionEnd ?? 0));
  field.type = type;
}

function offsetAfter(text: string, from: number, forward: boolean, unit: Unit): number {
  const lineStart = (at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
  const lineEnd = (at: number): number => (text.includes("\n", at) ? text.indexOf("\n", at) : text.length);
  switch (unit) {
    case "character": {
      const character = new Intl.Segmenter().segment(text).containing(forward ? from : from - 1);
      return character ? character.index + (forward ? character.segment.length : 0) : from;
    }
    case "word":
      return forward
        ? from + (/^\s*\S*/.exec(text.slice(from))?.[0].length ?? 0)
        : text.slice(0, from).trimEnd().search(/\S*$/);
    case "lineboundary":
      return forward ? lineEnd(from) : lineStart(from);
    case "documentboundary":
      return forward ? text.length : 0;
    case "line": {
      const beyond = forward ? lineEnd(from) + 1 : lineStart(from) - 1;
      if (beyond < 0 || beyond > text.length) return forward ? text.length : 0;
      return Math.min(lineStart(beyond) + from - lineStart(from), lineEnd(beyond));
    }
  }
}
