// The events of a mouse, in a browser's order, and the default actions that synthetic ones do not have.

import type { Point } from "../../shared/geometry.ts";
import { BUTTON_BITS, type Button, type MouseStep } from "../../shared/input-steps.ts";
import { CAPTURE } from "../../shared/presses.ts";
import { platform } from "../dom/platform.ts";
import { elementAt, is, lineage, within } from "../dom/tree.ts";
import { scrollPane, scrolls } from "../input/scroll.ts";
import { Drag } from "./drag.ts";
import { focusableAround, moveFocus, reportFocus } from "./focus.ts";
import { inputInit } from "./keyboard.ts";
import { dragDefault, isSlider, pressDefault } from "./mouse-defaults.ts";

const BUTTON_NUMBERS: Record<Button, number> = { left: 0, middle: 1, right: 2 };
const DRAG_THRESHOLD = 4;

interface Press {
  readonly target: Element;
  readonly at: Point;
  /** Cancelling `pointerdown` suppresses the mouse events that mirror the pointer's. */
  readonly mirrored: boolean;
  mayDrag: boolean;
  /** Whether it began a selection of text, which moving goes on with. */
  selects?: boolean;
}

export class Mouse {
  private over: Element | undefined;
  private last: Point | undefined;
  private press: Press | undefined;
  private drag: Drag | undefined;
  private captor: Element | undefined;

  constructor(
    signal: AbortSignal,
    private readonly onClick: (click: MouseEvent, target: Element) => void,
    private readonly onHover?: (target: Element) => void,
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
      pointerId: platform.mouseId,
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

  /** Takes over a press that the browser's own mouse began, so that its release is a click. */
  adoptPress(at: Point): void {
    const target = elementAt(at.x, at.y);
    if (target) this.press ??= { target, at, mirrored: true, mayDrag: false };
  }

  cancelDrag(): void {
    if (!this.drag) return;
    this.drag.cancel();
    this.drag = undefined;
    this.press = undefined;
  }

  private move(target: Element, point: Point, init: PointerEventInit): void {
    const { press } = this;
    if (!this.drag) {
      this.cross(target, init);
      pointer(target, "pointermove", { ...init, button: -1, detail: 0 });
      if (press?.mirrored !== false) mouse(target, "mousemove", init);
    }
    if (press?.mayDrag && Math.hypot(point.x - press.at.x, point.y - press.at.y) >= DRAG_THRESHOLD) {
      press.mayDrag = false;
      this.drag = Drag.from(press.target, { ...init, clientX: press.at.x, clientY: press.at.y });
      if (this.drag) this.losePointer(press.target);
    }
    if (this.drag) this.drag.moveOver(target, init);
    else if (press) dragDefault(press, point);
  }

  private losePointer(target: Element): void {
    const init = { bubbles: true, composed: true, pointerType: "mouse", isPrimary: true };
    pointer(target, "pointercancel", init);
    pointer(target, "pointerout", { ...init, cancelable: true });
    for (const element of [...lineage(target), document])
      pointer(element, "pointerleave", { ...init, bubbles: false, composed: false });
    this.over = undefined;
  }

  private cross(target: Element, moved: PointerEventInit): void {
    const from = this.over?.isConnected ? this.over : undefined;
    if (target === from) return;
    this.over = target;
    this.onHover?.(target);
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
      const init = { ...moved, detail: 0, button: kind === "pointer" ? -1 : 0 };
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
      if (init.button === 0) this.press.selects = pressDefault(target, point, init);
    }
    if (init.button === 2) pointer(target, "contextmenu", { ...init, detail: 0, pressure: 0, isPrimary: false });
  }

  private up(target: Element, init: PointerEventInit): void {
    const { press, drag } = this;
    this.press = undefined;
    this.drag = undefined;
    if (drag) {
      drag.moveOver(target, init);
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
    const click = new PointerEvent(init.button === 0 ? "click" : "auxclick", { ...init, isPrimary: false });
    clicked.dispatchEvent(click);
    if (init.button !== 2) this.onClick(click, clicked);
    if (init.detail === 2 && init.button === 0) mouse(clicked, "dblclick", init);
  }
}

/** Firefox gives an event of no button the `which` of the left one, and pages take that for a drag. */
function withWhich(event: MouseEvent): MouseEvent {
  if (!event.buttons && !event.detail) Object.defineProperty(platform.asPage(event), "which", { value: 0 });
  return event;
}

function isInDisabledControl(element: Element): boolean {
  return element.closest(":is(button, input, select, textarea):disabled") !== null;
}

function pointer(target: EventTarget, type: string, init: PointerEventInit): boolean {
  return target.dispatchEvent(new PointerEvent(type, init));
}

function mouse(target: Element, type: string, init: MouseEventInit): boolean {
  return !isInDisabledControl(target) && target.dispatchEvent(withWhich(new MouseEvent(type, init)));
}

function wheel(target: Element, { x, y }: Point, init: MouseEventInit): void {
  if (!target.dispatchEvent(withWhich(new WheelEvent("wheel", { ...init, deltaX: x, deltaY: y })))) return;
  const direction = y ? (y > 0 ? "down" : "up") : x > 0 ? "right" : "left";
  // A pane at its end passes the wheel on to the one around it.
  lineage(target).some((pane) => scrolls(pane, y !== 0) && scrollPane(pane, direction, Math.abs(x || y)).moved > 0);
}
