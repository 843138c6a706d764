// The mouse: bringing it to rest on an element, pressing it, and checking that the press landed.

import type { ControlKind } from "../../page/target.ts";
import { Failure } from "../../shared/failure.ts";
import type { Button, MouseStep } from "../../shared/input-steps.ts";
import type { Modifier } from "../../shared/keys.ts";
import type { Selector } from "../../shared/selector.ts";
import type { Spot } from "../tab/driver.ts";
import { MAIN_FRAME } from "../tab/engine-port.ts";
import type { InputAction } from "./act.ts";
import { aim, holding, inputLost, NotYet, retryUntilReady } from "./targets.ts";

export interface Grip {
  button?: Button;
  modifiers?: Modifier[];
}

export type Motion = Pick<MouseStep, "type"> & Partial<Pick<MouseStep, "clicks" | "delta" | "hurried">>;

/** Sends mouse events, keeping track of where the pointer is and which buttons are down. */
export function useMouse(
  { tab, command }: InputAction,
  spot: Spot,
  motions: Motion[],
  { button = "left", modifiers = [] }: Grip = {},
): Promise<void> {
  command.requireWanted();
  tab.pointer = spot.top;
  const steps = motions.map(({ type, clicks = type === "down" || type === "up" ? 1 : 0, ...rest }): MouseStep => {
    if (type === "down" || type === "up") tab.heldButtons = tab.heldButtons.filter((held) => held !== button);
    if (type === "down") tab.heldButtons = [...tab.heldButtons, button];
    return {
      type,
      button,
      held: tab.heldButtons,
      modifiers: [...new Set([...tab.heldModifiers, ...modifiers])],
      clicks,
      ...rest,
    };
  });
  return tab.interruptible(tab.driver.input.mouse(spot, steps));
}

/** Spots whose element the page already guards, for one press. */
const guarded = new WeakSet<Spot>();

export interface Approach extends Grip {
  selector: Selector;
  waitMs: number;
  kind?: ControlKind;
  mustBeEnabled: boolean;
}

/**
 * Moves the pointer onto an element and returns once it rests there. The move doubles as the test: a frame passes
 * meanwhile, so an element that is in the same place afterwards is still, and the page has shown that input reaches it.
 * On a calm page there is no need for that frame.
 */
export function approach(
  action: InputAction,
  { selector, waitMs, kind, mustBeEnabled, modifiers }: Approach,
): Promise<Spot> {
  const { command, tab } = action;
  let hurriedOnce = false;
  return retryUntilReady(command, tab, waitMs, async (isLast) => {
    let [before] = await holding(tab, selector, kind, (frame) =>
      Promise.all([aim(frame, mustBeEnabled), action.enter(frame)]),
    );
    if (before.animating && !isLast) throw new NotYet();
    const { frame } = before;
    // Hovering can itself move the element, so the last attempt follows it once.
    for (let follows = isLast ? 2 : 0; ; follows--) {
      await useMouse(action, before, [{ type: "move", hurried: before.calm && !hurriedOnce }], { modifiers });
      const guardedAt = mustBeEnabled && frame.id === MAIN_FRAME ? before.place : undefined;
      const after = await aim(frame, mustBeEnabled, guardedAt);
      const isStill = after.place === before.place;
      if (before.calm && !hurriedOnce && !(isStill && after.calm && after.hovered)) {
        // The pointer stirred the page, so a frame has to pass after all.
        hurriedOnce = true;
        before = after;
        follows++;
        continue;
      }
      if (after.place === guardedAt) guarded.add(after);
      if (isStill && (after.hovered || action.arrived())) return after;
      if (!isLast) throw new NotYet();
      if (!isStill && action.arrived("pointermove")) return after;
      if (follows === 0) throw inputLost("the pointer");
      before = after;
    }
  });
}

/** How often to aim again at an element that got away before anything was sent. */
const AIMS = 3;

/**
 * Presses and releases, and fails unless the page's own events show that it landed. With the approach that led to the
 * spot, a press that would land on another element is held back.
 */
export async function click(
  action: InputAction,
  spot: Spot,
  count: number,
  grip: Grip,
  target?: Approach,
): Promise<void> {
  const motions = Array.from({ length: count }, (_, index): Motion[] => [
    { type: "down", clicks: index + 1 },
    { type: "up", clicks: index + 1 },
  ]);
  const { notices } = action.watch;
  for (let aims = 1, at = spot; ; aims++) {
    if (target && !guarded.delete(at)) await at.frame.page.action.guard();
    await action.send(() => useMouse(action, at, motions.flat(), grip));
    const unsent = notices.findIndex((notice) => "unsent" in notice);
    if (unsent < 0 || !target || aims === AIMS) break;
    notices.splice(unsent, 1);
    at = await approach(action, target);
  }
  await requireLanded(action);
}

export async function requireLanded(action: InputAction): Promise<void> {
  const arrived = await action.confirms("pointerdown", "mousedown");
  for (const notice of action.watch.notices) {
    if ("unsent" in notice)
      throw new Failure("element_covered", "the element kept moving from under the pointer", "try again");
    if ("missed" in notice) {
      throw new Failure(
        "element_covered",
        `the page moved ${notice.missed} under the pointer, so the press was held back`,
        "try again",
      );
    }
    if ("slipped" in notice) {
      const cause = "the element moved, was redrawn or became disabled between press and release, so it got no click";
      throw new Failure("element_action_failed", cause, "look at the page, then try again");
    }
  }
  if (!arrived) throw inputLost("the press");
}
