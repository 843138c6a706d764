// The events of a mouse, in a browser's order, and the default actions that synthetic ones do not have.

import { elementAt, is, lineage, within } from "../../page/dom/tree.ts";
import { scrollPane, scrolls } from "../../page/input/scroll.ts";
import { announceEdit } from "../../page/input/text-entry.ts";
import { isField } from "../../page/semantics/states.ts";
import type { Point } from "../../shared/geometry.ts";
import type { Button, MouseStep } from "../../shared/input-steps.ts";
import { CAPTURE, type DriverReport } from "../channel.ts";
import { Drag } from "./drag.ts";
import { focusableAround, moveFocus, reportFocus } from "./focus.ts";
import { inputInit } from "./keyboard.ts";
import { openIfNewTab } from "./links.ts";

const BUTTON_NUMBERS: Record<Button, number> = { left: 0, middle: 1, right: 2 };
const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };
const DRAG_THRESHOLD = 4;

interface Press {
  readonly target: Element;
  readonly at: Point;
  /** Cancelling `pointerdown` suppresses the mouse events that mirror the pointer's. */
  readonly mirrored: boolean;
  mayDrag: boolean;
}

export class Mouse {
  private over: Element | undefined;
  private last: Point | undefined;
  private press: Press | undefined;
  private drag: Drag | undefined;
  private captor: Element | undefined;

  constructor(
    signal: AbortSignal,
    private readonly report: (message: DriverReport) => void,
  ) {
    const hearCapture = (event: Event): void => {
      this.captor = (event as CustomEvent<boolean>).detail ? (event.composedPath()[0] as Element) : undefined;
    };
    addEventListener(CAPTURE, hearCapture, { capture: true, signal });
  }

  perform(point: Point, step: MouseStep): void {
    const target = this.captor ?? elementAt(point.x, point.y) ?? document.documentElement;
    const init: PointerEventInit = {
      ...inputInit(step.modifiers),
      clientX: point.x,
      clientY: point.y,
      screenX: screenX + point.x,
      screenY: screenY + point.y,
      movementX: point.x - (this.last ?? point).x,
      movementY: point.y - (this.last ?? point).y,
      button: step.type === "move" ? 0 : BUTTON_NUMBERS[step.button],
      buttons: step.held.reduce((sum, button) => sum | BUTTON_BITS[button], 0),
      detail: step.clicks,
      pointerId: 0,
      pointerType: "mouse",
      isPrimary: true,
      pressure: step.held.length ? 0.5 : 0,
    };
    this.last = point;
    if (step.type === "move") this.move(target, point, init);
    else if (step.type === "down") this.down(target, point, init);
    else if (step.type === "up") this.up(target, init);
    else wheel(target, step.delta ?? { x: 0, y: 0 }, init);
    reportFocus();
  }

  private move(target: Element, point: Point, init: PointerEventInit): void {
    const { press } = this;
    if (press?.mayDrag && Math.hypot(point.x - press.at.x, point.y - press.at.y) >= DRAG_THRESHOLD) {
      press.mayDrag = false;
      this.drag = Drag.from(press.target, { ...init, clientX: press.at.x, clientY: press.at.y });
      if (this.drag) pointer(press.target, "pointercancel", init);
    }
    if (this.drag) {
      this.drag.moveOver(target, init);
      return;
    }
    this.cross(target, init);
    pointer(target, "pointermove", { ...init, button: -1, detail: 0 });
    if (press?.mirrored !== false) mouse(target, "mousemove", init);
    if (press) slide(press.target, point);
  }

  private cross(target: Element, init: PointerEventInit): void {
    const from = this.over?.isConnected ? this.over : undefined;
    if (target === from) return;
    this.over = target;
    const left = lineage(from ?? null)
      .filter((at) => !within(target, at))
      .toArray();
    const entered = lineage(target)
      .filter((at) => !from || !within(from, at))
      .toArray()
      .reverse();
    for (const [kind, fire] of [
      ["pointer", pointer],
      ["mouse", mouse],
    ] as const) {
      const alone = { ...init, bubbles: false, cancelable: false, composed: false };
      if (from) fire(from, `${kind}out`, { ...init, relatedTarget: target });
      for (const element of left) fire(element, `${kind}leave`, { ...alone, relatedTarget: target });
      fire(target, `${kind}over`, { ...init, relatedTarget: from });
      for (const element of entered) fire(element, `${kind}enter`, { ...alone, relatedTarget: from });
    }
  }

  private down(target: Element, point: Point, init: PointerEventInit): void {
    this.drag = undefined;
    this.cross(target, init);
    const mirrored = pointer(target, "pointerdown", { ...init, detail: 0 });
    const proceeds = !mirrored || mouse(target, "mousedown", init);
    this.press = { target, at: point, mirrored, mayDrag: proceeds && init.button === 0 };
    if (proceeds) {
      moveFocus(focusableAround(is(target, "option") ? (target.closest("select") ?? target) : target));
      if (init.button === 0) pressDefault(target, point, init);
    }
    if (init.button === 2) pointer(target, "contextmenu", init);
  }

  private up(target: Element, init: PointerEventInit): void {
    const { press, drag } = this;
    this.press = undefined;
    this.drag = undefined;
    if (drag) {
      drag.drop(init);
      return;
    }
    pointer(target, "pointerup", { ...init, detail: 0 });
    if (press?.mirrored !== false) mouse(target, "mouseup", init);
    if (this.captor) pointer(this.captor, "lostpointercapture", init);
    this.captor = undefined;
    if (isSlider(press?.target)) press.target.dispatchEvent(new Event("change", { bubbles: true }));
    const clicked = press && lineage(target).find((at) => within(press.target, at));
    if (!clicked || isInDisabledControl(clicked)) return;
    const click = new PointerEvent(init.button === 0 ? "click" : "auxclick", init);
    clicked.dispatchEvent(click);
    if (init.button !== 2) openIfNewTab(click, clicked, this.report);
    if (init.detail === 2 && init.button === 0) mouse(clicked, "dblclick", init);
  }
}

function isInDisabledControl(element: Element): boolean {
  return element.closest(":is(button, input, select, textarea):disabled") !== null;
}

function pointer(target: Element, type: string, init: PointerEventInit): boolean {
  return target.dispatchEvent(new PointerEvent(type, init));
}

function mouse(target: Element, type: string, init: MouseEventInit): boolean {
  return !isInDisabledControl(target) && target.dispatchEvent(new MouseEvent(type, init));
}

function pressDefault(target: Element, point: Point, { detail, ctrlKey, metaKey }: PointerEventInit): void {
  const select = is(target, "option") && !target.disabled ? target.closest("select") : null;
  if (select && is(target, "option")) {
    if (select.multiple && (ctrlKey || metaKey)) target.selected = !target.selected;
    else select.selectedIndex = target.index;
    announceEdit(select);
    return;
  }
  if (isSlider(target)) {
    slide(target, point);
    return;
  }
  const caret = document.caretPositionFromPoint(point.x, point.y);
  if (isField(target)) {
    if (detail === 2) target.select();
    else if (caret?.offsetNode === target && target.selectionStart !== null)
      target.setSelectionRange(caret.offset, caret.offset);
  } else if (caret && !target.closest("button, input, select") && getComputedStyle(target).userSelect !== "none") {
    const selection = getSelection();
    selection?.collapse(caret.offsetNode, caret.offset);
    if (detail !== 2) return;
    selection?.modify("move", "backward", "word");
    selection?.modify("extend", "forward", "word");
  }
}

function isSlider(element: Element | undefined): element is HTMLInputElement {
  return is(element, "input") && element.type === "range" && !element.disabled;
}

function slide(slider: Element, { x }: Point): void {
  if (!isSlider(slider)) return;
  const { left, width } = slider.getBoundingClientRect();
  const [min, max, before] = [Number(slider.min || 0), Number(slider.max || 100), slider.value];
  slider.value = String(min + ((max - min) * (x - left)) / width);
  if (slider.value !== before) slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
}

function wheel(target: Element, { x, y }: Point, init: MouseEventInit): void {
  if (!target.dispatchEvent(new WheelEvent("wheel", { ...init, deltaX: x, deltaY: y }))) return;
  const direction = y ? (y > 0 ? "down" : "up") : x > 0 ? "right" : "left";
  // A pane at its end passes the wheel on to the one around it.
  lineage(target).some((pane) => scrolls(pane, y !== 0) && scrollPane(pane, direction, Math.abs(x || y)).moved > 0);
}
