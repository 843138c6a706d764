import type { Direction, Scrolled } from "../../page/input/scroll.ts";
import type { Effects, PointerArgs } from "../../protocol.gen.ts";
import type { Point } from "../../shared/geometry.ts";
import type { Button } from "../../shared/input-steps.ts";
import { parseSelector } from "../../shared/selector.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Command, Handlers } from "../command/command.ts";
import { approach, click, type Resting, spotAt, useMouse } from "../command/pointer.ts";
import { holdElement, inputLost, retryUntilReady } from "../command/targets.ts";
import type { Spot } from "../tab/driver.ts";
import type { Frame } from "../tab/engine-port.ts";

/** Brings the pointer to the arguments' element or point. */
async function pointAt(
  action: InputAction,
  { selector, x = 0, y = 0, ...args }: PointerArgs,
  mustBeEnabled: boolean,
): Promise<Resting> {
  if (selector !== undefined) return approach(action, { ...args, selector: parseSelector(selector), mustBeEnabled });
  const spot = await spotAt(action, { x, y });
  await useMouse(action, spot, [{ type: "move" }], args);
  return spot;
}

/** On Linux, a middle click in a text field pastes what the person last selected. */
async function refuseMiddlePaste({ command }: InputAction, { frame }: Spot, button?: Button): Promise<void> {
  if (button === "middle" && (await frame.page.controls.takesPaste()))
    command.requireScripts("a middle click here, which may paste,");
}

function clicker(count: number): (args: PointerArgs, command: Command) => Promise<Effects> {
  return (args, command) =>
    act(command, args, async (action) => {
      const spot = await pointAt(action, args, true);
      await refuseMiddlePaste(action, spot, args.button);
      const { selector } = args;
      await click(
        action,
        spot,
        count,
        args,
        selector === undefined ? undefined : { ...args, selector: parseSelector(selector), mustBeEnabled: true },
      );
      return {};
    });
}

function wheelDelta(direction: Direction, amount: number): Point {
  const distance = direction === "up" || direction === "left" ? -amount : amount;
  return direction === "left" || direction === "right" ? { x: distance, y: 0 } : { x: 0, y: distance };
}

async function scrollIn(
  action: InputAction,
  frame: Frame,
  direction: Direction,
  amount: number | undefined,
  held: boolean,
): Promise<Scrolled> {
  await action.enter(frame);
  action.command.dispatch();
  const outcome = await frame.page.pointing.scroll(direction, amount, held);
  return typeof outcome === "number"
    ? scrollIn(action, await action.tab.frames.child(frame, outcome), direction, amount, false)
    : outcome;
}

export const pointerActions = {
  click: clicker(1),
  mouse_click: clicker(1),
  dblclick: clicker(2),

  async hover(args, command) {
    let limit: string | undefined;
    const effects = await act(command, args, async (action) => {
      const { frame } = await pointAt(action, args, false);
      limit = await action.tab.driver.input.hoverLimit?.(frame);
      command.dispatch();
      if (args.selector === undefined && !(await action.confirms("pointermove"))) throw inputLost("the pointer");
      return {};
    });
    return effects.changes === "" && limit ? { ...effects, note: limit } : effects;
  },

  mouse: ({ cmd, direction, amount, ...args }, command) =>
    act(command, args, async (action) => {
      const { x = action.tab.held.pointer.x, y = action.tab.held.pointer.y } = args;
      const spot = await spotAt(action, { x, y });
      if (cmd !== "move") await refuseMiddlePaste(action, spot, args.button);
      const travels = cmd !== "move" && (x !== action.tab.held.pointer.x || y !== action.tab.held.pointer.y);
      const motion = { type: cmd, delta: cmd === "wheel" ? wheelDelta(direction, amount) : undefined };
      const wasPressed = action.tab.held.isPressed;
      await action.send(() => useMouse(action, spot, travels ? [{ type: "move" }, motion] : [motion], args));
      // A pressed pointer's events go to the frame where it was pressed, or become a drag's.
      const expected = cmd === "wheel" ? "wheel" : `pointer${cmd}`;
      if (!wasPressed && !(await action.confirms(expected))) throw inputLost(`the mouse ${cmd}`);
      return {};
    }),

  scroll: ({ selector, direction, amount, ...args }, command) =>
    act(command, args, async (action) => {
      const { tab } = action;
      const target = selector === undefined ? undefined : parseSelector(selector);
      const frame = await retryUntilReady(command, tab, args.waitMs, async () => {
        const found = target ? await holdElement(tab, target) : await tab.frames.current();
        if (target) await found.page.pointing.requireVisible();
        return found;
      });
      action.trusted = false;
      if (direction || !target) return scrollIn(action, frame, direction ?? "down", amount, target !== undefined);
      await action.enter(frame);
      command.dispatch();
      return frame.page.pointing.reveal();
    }),
} satisfies Partial<Handlers>;
