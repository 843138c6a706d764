// The mouse: bringing it to rest on an element, pressing it, and checking that the press landed.

import type { Mishap } from "../../page/input/input-monitor.ts";
import type { ControlKind } from "../../page/target.ts";
import { Failure } from "../../shared/failure.ts";
import type { Point } from "../../shared/geometry.ts";
import type { Selector } from "../../shared/selector.ts";
import type { Spot } from "../tab/driver.ts";
import { MAIN_FRAME } from "../tab/engine-port.ts";
import type { Grip, Motion } from "../tab/held-input.ts";
import type { InputAction } from "./act.ts";
import { type Aimed, aim, holdAt, holding, inputLost, NotYet, retryOnNavigation, retryUntilReady } from "./targets.ts";

export function useMouse({ tab, command }: InputAction, spot: Spot, motions: Motion[], grip: Grip = {}): Promise<void> {
  command.requireWanted();
  return tab.interruptible(tab.driver.input.mouse(spot, tab.held.mouseSteps(spot.top, motions, grip)));
}

export async function spotAt(action: InputAction, point: Point): Promise<Spot> {
  const spot = await retryOnNavigation(action.command, action.tab, () => holdAt(action.tab, point));
  await action.enter(spot.frame);
  return spot;
}

/** A spot where the pointer rests. */
export interface Resting extends Spot {
  /** Whether the page already guards its element, for the next press. */
  guarded?: boolean;
}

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
): Promise<Resting> {
  const { command, tab } = action;
  const moveTo = async (before: Aimed, hurried: boolean): Promise<Aimed & Resting> => {
    await useMouse(action, before, [{ type: "move", hurried }], { modifiers });
    const guardedAt = mustBeEnabled && before.frame.id === MAIN_FRAME ? before.place : undefined;
    const after = await aim(before.frame, mustBeEnabled, guardedAt);
    return { ...after, guarded: after.place === guardedAt };
  };
  let mayHurry = true;
  return retryUntilReady(command, tab, waitMs, async (isLast) => {
    let [before] = await holding(tab, selector, kind, (frame) =>
      Promise.all([aim(frame, mustBeEnabled), action.enter(frame)]),
    );
    if (before.animating && !isLast) throw new NotYet();
    if (before.calm && mayHurry) {
      const after = await moveTo(before, true);
      if (after.place === before.place && after.calm && after.hovered) return after;
      // The pointer stirred the page, so a frame has to pass after all.
      mayHurry = false;
      before = after;
    }
    // Hovering can itself move the element, so the last attempt follows it.
    for (let follows = 2; ; follows--) {
      const after = await moveTo(before, false);
      const isStill = after.place === before.place;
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
  spot: Resting,
  count: number,
  grip: Grip,
  target?: Approach,
): Promise<void> {
  const motions = Array.from({ length: count }, (_, index): Motion[] => [
    { type: "down", clicks: index + 1 },
    { type: "up", clicks: index + 1 },
  ]);
  for (let aims = 1, at = spot; ; aims++) {
    if (target && !at.guarded) await at.frame.page.action.guard();
    await action.send(() => useMouse(action, at, motions.flat(), grip));
    if (!target || aims === AIMS || !action.events.notices.takeUnsentPress()) break;
    at = await approach(action, target);
  }
  await requireLanded(action);
}

export async function requireLanded(action: InputAction): Promise<void> {
  const arrived = await action.confirms("pointerdown", "mousedown");
  const { mishap } = action.events.notices;
  if (mishap) throw explain(mishap);
  if (!arrived) throw inputLost("the press");
}

function explain(notice: Mishap): Failure {
  switch (notice.mishap) {
    case "unsent":
      return new Failure("element_covered", "the element kept moving from under the pointer", "try again");
    case "missed":
      return new Failure(
        "element_covered",
        `the page moved ${notice.hit} under the pointer, so the press was held back`,
        "try again",
      );
    case "slipped": {
      const cause = "the element moved, was redrawn or became disabled between press and release, so it got no click";
      return new Failure("element_action_failed", cause, "look at the page, then try again");
    }
  }
}
