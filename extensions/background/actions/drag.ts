import type { DragArgs } from "../../protocol.gen.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import type { Point } from "../../shared/geometry.ts";
import { keyNamed } from "../../shared/keys.ts";
import { parseSelector } from "../../shared/selector.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Handlers } from "../command/command.ts";
import { approach, requireLanded, spotAt, useMouse } from "../command/pointer.ts";
import { aim, holdElement, retryUntilReady, toTop } from "../command/targets.ts";
import type { Spot } from "../tab/driver.ts";
import type { Tab } from "../tab/tab.ts";

/** Libraries begin a drag only after the pointer has travelled, and follow it by its moves. */
const NUDGE = 6;
const STEPS = 6;
/** A list reorders once the pointer is past an item's middle, so it goes this share of the item further. */
const PAST_THE_MIDDLE = 0.25;
const FURTHEST_PAST = 30;

function shifted(spot: Spot, { x, y }: Point): Spot {
  return {
    ...spot,
    local: { x: spot.local.x + x, y: spot.local.y + y },
    top: { x: spot.top.x + x, y: spot.top.y + y },
  };
}

/** Where on the element to let go, coming from a point. It scrolls the element into view, or only looks where it is. */
async function dropPoint(tab: Tab, selector: string, from: Point): Promise<Point> {
  const frame = await holdElement(tab, parseSelector(selector));
  // What is being dragged may now lie over the element.
  const { left, top, right, bottom } = await frame.page.pointing.revealedArea();
  const [low = from, high = from] = await toTop(frame, [
    { x: left, y: top },
    { x: right, y: bottom },
  ]);
  const along = (axis: "x" | "y"): number => {
    const [middle, size] = [(low[axis] + high[axis]) / 2, high[axis] - low[axis]];
    if (from[axis] > low[axis] && from[axis] < high[axis])
      return Math.abs(from[axis] - middle) < size / 4 ? from[axis] : Math.floor(middle);
    return Math.floor(middle + Math.sign(middle - from[axis]) * Math.min(size * PAST_THE_MIDDLE, FURTHEST_PAST));
  };
  return { x: along("x"), y: along("y") };
}

async function carry(
  action: InputAction,
  start: Spot,
  destination: () => Promise<Point>,
  heading: Point,
): Promise<Spot> {
  const move = async (spot: Spot): Promise<Spot> => {
    await action.send(() => useMouse(action, spot, [{ type: "move" }]));
    return spot;
  };
  // A short move first, so that the drag has begun before its target is scrolled into view.
  const isUpright = Math.abs(heading.y) >= Math.abs(heading.x);
  const nudge = (axis: "x" | "y"): number =>
    isUpright === (axis === "y") ? NUDGE * (Math.sign(heading[axis]) || 1) : 0;
  let at = await move(shifted(start, { x: nudge("x"), y: nudge("y") }));
  await action.settle();
  const [from, to] = [at.top, await destination()];
  for (let step = 1; step <= STEPS; step++) {
    const along = (axis: "x" | "y"): number => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / STEPS);
    at = await move(await spotAt(action, { x: along("x"), y: along("y") }));
  }
  // A list that is still making room ignores the pointer, so it hears of it once more when it has.
  await action.settle();
  await move(at);
  await action.settle();
  return at;
}

/** Puts the item back: Escape ends most drags, and the rest end where they began. It runs after the deadline too. */
async function cancel(tab: Tab, start: Spot): Promise<void> {
  const { held, driver } = tab;
  await driver.input.cancelDrag(start.frame);
  await driver.input.keys(start.frame, held.chordSteps({ modifiers: [], key: keyNamed("Escape") }));
  await driver.input.mouse(start, held.mouseSteps(start.top, [{ type: "move" }, { type: "up", clicks: 0 }], {}));
}

function givenPoint({ dx = 0, dy = 0, x, y }: DragArgs, start: Point): Point {
  return { x: x ?? start.x + dx, y: y ?? start.y + dy };
}

export const dragActions = {
  drag: (args, command) =>
    act(command, args, async (action) => {
      const { tab, events } = action;
      const { from, to, waitMs } = args;
      const aimAt = (selector: string): Promise<Spot> =>
        retryUntilReady(command, tab, waitMs, async () => aim(await holdElement(tab, parseSelector(selector)), false));
      const target = to === undefined ? undefined : await aimAt(to);
      const start = await approach(action, { waitMs, selector: parseSelector(from), mustBeEnabled: true });
      const goal = target?.top ?? givenPoint(args, start.top);
      if (!target) {
        await spotAt(action, goal);
        await holdElement(tab, parseSelector(from));
      }
      await start.frame.page.action.guard("press");
      const dragging = (async (): Promise<void> => {
        await action.send(() => useMouse(action, start, [{ type: "down" }]));
        const heading = { x: goal.x - start.top.x, y: goal.y - start.top.y };
        const end = await carry(
          action,
          start,
          async () => (to === undefined ? goal : dropPoint(tab, to, start.top)),
          heading,
        );
        await action.send(() => useMouse(action, end, [{ type: "up" }]));
      })();
      tab.held.releaseBy(
        dragging.catch(() => (tab.held.isPressed ? cancel(tab, start) : undefined)).catch(ignoreUnreachable),
      );
      await dragging;
      await requireLanded(action);
      if (events.notices.heard("dragstart") && !events.notices.heard("drop") && !events.hasNewDocument)
        throw new Failure(
          "element_action_failed",
          `${to ?? "that place"} did not accept the drop`,
          "drop it on the element that takes it",
        );
      return {};
    }),
} satisfies Partial<Handlers>;
