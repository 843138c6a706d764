// Trusted input, through the tab's own session in the top frame's coordinates. Where the debugger is shut out, the
// engine makes the events itself.

import type { Protocol } from "devtools-protocol";
import type { Input, Spot } from "../background/tab/driver.ts";
import type { Frame } from "../background/tab/engine-port.ts";
import { ignoreUnreachable, messageOf } from "../shared/failure.ts";
import type { Point } from "../shared/geometry.ts";
import { BUTTON_BITS, type KeyStep, type MouseStep } from "../shared/input-steps.ts";
import { editCommand, type Modifier, textOf } from "../shared/keys.ts";
import { type Debugger, ShutOut } from "./debugger.ts";
import { pageOf } from "./page-part.ts";
import type { Wakefulness } from "./wakefulness.ts";

const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const MOUSE_TYPES = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased", wheel: "mouseWheel" } as const;

/** Chrome lets the debugger in while a frame is still on its way, and then drops it again. */
const MOST_ATTACHMENTS = 5;

const SYNTHETIC_NOTE =
  "another extension has a frame in this page, so the input was synthetic, and a popup or a dialog that it raised went unseen";

function bits<Name extends string>(names: Name[], table: Record<Name, number>): number {
  return names.reduce((sum, name) => sum | table[name], 0);
}

export class ChromeInput implements Input {
  trusted = true;
  /** A native drag would be handed to the operating system, so it is intercepted and carried on from here. */
  private drag: { data: Protocol.Input.DragData; entered: boolean } | undefined;
  private intercepting = false;
  private readonly takesInput = new WeakSet<Frame>();

  constructor(
    private readonly cdp: Debugger,
    private readonly wakefulness: Wakefulness,
  ) {
    cdp.on("Input.dragIntercepted", ({ data }) => {
      this.drag = { data, entered: false };
    });
    cdp.onDetach(() => {
      this.drag = undefined;
      this.intercepting = false;
    });
  }

  get shortfall(): string | undefined {
    return this.trusted ? undefined : SYNTHETIC_NOTE;
  }

  async ready(answersDialog: boolean): Promise<void> {
    this.trusted = true;
    await this.either(
      () => this.wakefulness.wake(),
      () => (answersDialog ? Promise.reject(new ShutOut()) : this.wakefulness.requireThawed()),
    );
  }

  /** Uses the debugger, until that is shut out. A password manager opens its frame at any moment, as a field gets the focus. */
  private async either(real: () => Promise<unknown>, synthetic?: () => Promise<unknown> | undefined): Promise<void> {
    try {
      if (this.trusted) return await this.deliver(real);
    } catch (error) {
      if (!(error instanceof ShutOut)) throw error;
      this.trusted = false;
    }
    await synthetic?.();
  }

  /**
   * Chrome also drops the debugger when the input sends a frame to another program's address. An event that was under
   * way was delivered, as the page's own listeners will show. One that found no debugger was not.
   */
  private async deliver(real: () => Promise<unknown>): Promise<void> {
    for (let tries = 1; ; tries++) {
      const attached = this.cdp.attach();
      let isUnderWay = false;
      try {
        await attached;
        isUnderWay = true;
        await real();
        return;
      } catch (error) {
        if (isUnderWay && /Detached while/.test(messageOf(error))) return;
        if (!/Detached while|not attached/.test(messageOf(error))) throw error;
        this.cdp.forget(attached);
        if (tries === MOST_ATTACHMENTS) throw new ShutOut();
      }
    }
  }

  /**
   * Until a new document's first frame is on screen, Chrome drops its presses and keys while reporting success. With
   * nothing to paint, that takes half a second.
   */
  private async painted({ tab }: Frame): Promise<void> {
    const main = await tab.frames.main();
    if (this.takesInput.has(main)) return;
    if (!(await pageOf(main).hasPainted())) await this.either(() => this.wakefulness.drawn());
    if (this.trusted) this.takesInput.add(main);
  }

  async mouse(spot: Spot, steps: MouseStep[]): Promise<void> {
    await this.painted(spot.frame);
    const [first] = steps;
    if (this.trusted && first?.hurried && !first.held.length) {
      // Chrome holds a move back for the next frame, unless more input comes in behind it.
      const moved = this.dispatch(spot, first);
      this.dispatch(spot, first).catch(ignoreUnreachable);
      return moved;
    }
    // A plain click needs no answer between its press and its release.
    if (
      this.trusted &&
      !this.drag &&
      !this.intercepting &&
      steps.every(({ type }) => type === "down" || type === "up")
    ) {
      await Promise.all(steps.map((step) => this.dispatch(spot, step)));
      return;
    }
    for (const step of steps) {
      const carries = step.type === "move" && step.held.includes("left");
      if (carries && !this.intercepting) await this.intercept(true);
      if (!this.drag) await this.dispatch(spot, step);
      // The page begins a drag in its own time; a frame later, Chrome has said so.
      if (carries && !this.drag) await spot.frame.page.action.tick();
      if (this.drag) await this.carry(this.drag, spot.top, step);
      if (step.type === "up" && this.intercepting) await this.intercept(false);
    }
  }

  private async intercept(enabled: boolean): Promise<void> {
    this.intercepting = enabled;
    await this.either(() => this.cdp.send("Input.setInterceptDrags", { enabled }));
  }

  private async dispatch({ frame, local, top }: Spot, step: MouseStep): Promise<void> {
    const { type, button, held, modifiers, clicks, delta } = step;
    const event: Protocol.Input.DispatchMouseEventRequest = {
      type: MOUSE_TYPES[type],
      x: top.x,
      y: top.y,
      button: type === "down" || type === "up" ? button : (held[0] ?? "none"),
      buttons: bits(held, BUTTON_BITS),
      modifiers: bits(modifiers, MODIFIER_BITS),
      clickCount: clicks,
      force: held.length ? 0.5 : 0,
      deltaX: delta?.x,
      deltaY: delta?.y,
    };
    await this.either(
      () => this.cdp.send("Input.dispatchMouseEvent", event),
      () => pageOf(frame).mouse(local, step),
    );
  }

  private async carry(drag: NonNullable<ChromeInput["drag"]>, { x, y }: Point, step: MouseStep): Promise<void> {
    const send = (type: "dragEnter" | "dragOver" | "drop"): Promise<void> =>
      this.cdp.send("Input.dispatchDragEvent", {
        type,
        x,
        y,
        data: drag.data,
        modifiers: bits(step.modifiers, MODIFIER_BITS),
      });
    if (!drag.entered) await send("dragEnter");
    drag.entered = true;
    await send("dragOver");
    if (step.type !== "up") return;
    this.drag = undefined;
    await send("drop");
  }

  async cancelDrag(frame: Frame): Promise<void> {
    if (!this.trusted) return pageOf(frame).cancelDrag();
    const { drag } = this;
    this.drag = undefined;
    if (drag) await this.cdp.send("Input.dispatchDragEvent", { type: "dragCancel", x: 0, y: 0, data: drag.data });
  }

  async keys(frame: Frame, steps: KeyStep[]): Promise<void> {
    await this.painted(frame);
    let sent: Promise<unknown> | undefined;
    for (const step of steps) {
      const { type, key, modifiers } = step;
      // A release need not wait for its press, but the next key does: the page may move the focus.
      if (type === "down") await sent;
      const isEnter = key.key === "Enter" && !modifiers.includes("Alt") && !modifiers.includes("Meta");
      const text = type === "up" ? "" : isEnter ? "\r" : textOf(key, modifiers);
      // On macOS the menu bar, not the page, turns chords into commands, and it does not see these events.
      const command = type === "down" ? editCommand(key, modifiers) : undefined;
      const event: Protocol.Input.DispatchKeyEventRequest = {
        type: type === "up" ? "keyUp" : text ? "keyDown" : "rawKeyDown",
        key: key.key,
        code: key.code,
        windowsVirtualKeyCode: key.keyCode,
        location: key.location,
        isKeypad: key.location === 3,
        modifiers: bits(modifiers, MODIFIER_BITS),
        text,
        unmodifiedText: text,
        commands: command && [command],
      };
      const sending = this.either(
        () => this.cdp.send("Input.dispatchKeyEvent", event),
        () => pageOf(frame).press(step),
      );
      sent = Promise.all([sent, sending]);
    }
    await sent;
  }

  async insertText(frame: Frame, text: string): Promise<void> {
    await this.either(
      () => this.cdp.send("Input.insertText", { text }),
      () => pageOf(frame).insertText(text),
    );
  }
}
