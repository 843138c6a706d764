// Finding an action's element, in whichever frame it is, and waiting for it to be ready.

import type { ControlKind } from "../../page/target.ts";
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import type { Point } from "../../shared/geometry.ts";
import type { Selector } from "../../shared/selector.ts";
import { atMost, Deadline, sleep } from "../../shared/time.ts";
import type { Spot } from "../tab/driver.ts";
import { DocumentGone, type Frame, type RemoteEngine } from "../tab/engine-port.ts";
import { Unanswered } from "../tab/frame-tree.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";
import { tracerOf } from "./replay-trace.ts";

/** Styles and layout change without a mutation, so a wait also looks again this often. */
const RECHECK_MS = 50;
/** Keeps a page that never stops changing from being checked without a break. */
const BREATH_MS = 8;
/** Enough for the matches that an ambiguous selector lists. */
const REFS_FOR_MATCHES = 10;

/** The target is not ready, in a way that the last attempt may overlook. */
export class NotYet extends Error {}

/** Returns when it is worth looking at the page again. */
export async function nextChange(tab: Tab): Promise<void> {
  const frame = tab.frames.connected.find(({ id }) => id === tab.frames.selected);
  const mutated = frame
    ? frame.page.action
        .tick()
        .then(() => frame.page.action.nextMutation())
        .catch(ignoreUnreachable)
    : sleep(BREATH_MS);
  await Promise.all([atMost(RECHECK_MS, mutated), sleep(BREATH_MS)]);
}

/** Repeats an attempt that sends no input until its element is ready, and otherwise throws what stood in the way. */
export async function retryUntilReady<T>(
  command: Command,
  tab: Tab,
  waitMs: number,
  attempt: (isLast: boolean) => Promise<T>,
): Promise<T> {
  const patience = new Deadline(Math.min(waitMs, command.deadline.left - 2 * RECHECK_MS));
  for (;;) {
    const isLast = patience.left === 0;
    try {
      return await attempt(isLast);
    } catch (error) {
      const mayPass = hasCode(error, "element_missing", "element_hidden", "element_disabled", "element_covered");
      if (
        !(error instanceof DocumentGone) &&
        (isLast || !(mayPass || error instanceof NotYet || error instanceof Unanswered))
      )
        throw error;
    }
    command.requireWanted();
    await nextChange(tab);
  }
}

/** Reads again from the start if the page navigates meanwhile. */
export function retryOnNavigation<T>(command: Command, tab: Tab, read: () => Promise<T>): Promise<T> {
  return retryUntilReady(command, tab, 0, read);
}

/** Works in the frame that a selector searches: the selected one, or for a ref the one that gave it out. */
export async function inFrameOf<T>(tab: Tab, selector: Selector, work: (frame: Frame) => Promise<T>): Promise<T> {
  const tracer = tracerOf(tab);
  const { query } = selector;
  if (query.kind !== "ref") {
    const frame = await tab.frames.current();
    await tracer?.found(selector, frame).catch(ignoreUnreachable);
    return work(frame);
  }
  const claim = (frame: Frame): Promise<string | undefined> =>
    frame.page.target.claimRef(query.number, tracer?.needs(selector) === true);
  // Most refs are the main frame's, so the work is sent along with the question.
  const main = await tab.frames.main();
  const [claimed, worked] = await Promise.allSettled([claim(main), work(main)]);
  if (claimed.status === "fulfilled") {
    await tracer?.found(selector, main, claimed.value);
    if (worked.status === "rejected") throw worked.reason;
    return worked.value;
  }
  if (!hasCode(claimed.reason, "stale_ref")) throw claimed.reason;
  const owner = Promise.withResolvers<{ frame: Frame; lasting?: string }>();
  const asking = tab.frames.askChildren((frame) =>
    claim(frame).then(
      (lasting) => owner.resolve({ frame, lasting }),
      (error) => hasCode(error, "stale_ref") || Promise.reject(error),
    ),
  );
  asking.then(({ isWhole }) => owner.reject(isWhole ? claimed.reason : new Unanswered()), owner.reject);
  const { frame, lasting } = await owner.promise;
  await tracer?.found(selector, frame, lasting).catch(ignoreUnreachable);
  return work(frame);
}

/** Holds the selector's element. The calls that `then` makes at once go in the same message. */
export function holding<T>(
  tab: Tab,
  selector: Selector,
  kind: ControlKind | undefined,
  then: (frame: Frame) => Promise<T>,
): Promise<T> {
  return inFrameOf(tab, selector, async (frame) => {
    const held = frame.leasing(selector.query.kind === "ref" ? 1 : REFS_FOR_MATCHES).target.hold(selector, kind);
    const [first, second] = await Promise.allSettled([held, then(frame)]);
    if (first.status === "rejected") throw first.reason;
    tracerOf(tab)?.holds(first.value.secret);
    if (second.status === "rejected") throw second.reason;
    return second.value;
  });
}

export function holdElement(tab: Tab, selector: Selector, kind?: ControlKind): Promise<Frame> {
  return holding(tab, selector, kind, async (frame) => frame);
}

/** The frame that has the keyboard focus, holding the focused element. */
export async function holdFocused(tab: Tab): Promise<Frame> {
  for (let frame = await tab.frames.main(); ; ) {
    const { token, secret } = await frame.page.target.holdFocused();
    tracerOf(tab)?.holds(secret);
    if (!token) return frame;
    frame = await tab.frames.child(frame, token);
  }
}

/** The spot at a point of the viewport, holding the element there. */
export async function holdAt(tab: Tab, top: Point, outermost?: Pick<RemoteEngine["target"], "holdAt">): Promise<Spot> {
  const spot = { frame: await tab.frames.main(), local: top, top };
  for (
    let inner = await (outermost ?? spot.frame.page.target).holdAt(top);
    inner;
    inner = await spot.frame.page.target.holdAt(inner.point)
  ) {
    spot.frame = await tab.frames.child(spot.frame, inner.token);
    spot.local = inner.point;
  }
  return spot;
}

export interface Aimed extends Spot {
  /** Changes when the element, or a frame around it, moves. */
  place: string;
  animating: boolean;
  /** Whether the element's frame has seen the pointer arrive at the spot. */
  hovered: boolean;
  /** Whether nothing in the page is on the move, so that a frame would show nothing new. */
  calm: boolean;
}

/** Scrolls the held element into view and finds a spot on it that nothing covers, in its frame or any around it. */
export async function aim(frame: Frame, mustBeEnabled: boolean, guardedAt?: string): Promise<Aimed> {
  const { x, y, ...state } = await frame.page.pointing.aim(mustBeEnabled, guardedAt);
  const aimed = { frame, local: { x, y }, top: { x, y }, ...state };
  const { frames } = frame.tab;
  for (let seat = await frames.seatOf(frame); seat; seat = await frames.seatOf(seat.parent)) {
    const outer = await seat.parent.page.pointing.aimThrough(seat.token, aimed.top);
    aimed.top = { x: outer.x, y: outer.y };
    aimed.place += ` ${outer.place}`;
    aimed.animating ||= outer.animating;
    aimed.calm = false;
  }
  return aimed;
}

/** Maps points from a frame's viewport to the top one's. */
export async function toTop(frame: Frame, points: Point[]): Promise<Point[]> {
  const seat = await frame.tab.frames.seatOf(frame);
  return seat ? toTop(seat.parent, await seat.parent.page.pointing.outOfFrame(seat.token, points)) : points;
}

export function inputLost(what: string): Failure {
  return new Failure(
    "element_action_failed",
    `${what} did not reach the page; a prompt of the browser's own may be in the way`,
    "reload the page, or ask the person to look at the tab",
  );
}
