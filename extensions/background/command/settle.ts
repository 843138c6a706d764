// Waits for the end of what an input set off.

import type { Tick } from "../../page/action-watch.ts";
import { ignoreUnreachable } from "../../shared/failure.ts";
import { atMost, Deadline } from "../../shared/time.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { type Frame, MAIN_FRAME, unlessDocumentGone } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";

export const SETTLE_MS = 3000;
/** A page that is loading gets longer, for as long as it shows a spinner. */
export const DRAW_MS = 6000;
/** A page that keeps changing, with nothing known to be under way, is given this long. */
const RESTLESS_MS = 1000;
/** Pages fade in as they load, but a longer animation is only decoration. */
const LOAD_MOTION_MS = 1000;
/** Firefox may tell of a refused request well after its navigation. The next action must not take it for its own. */
const LATE_REQUEST_MS = 1000;

export interface Patience {
  /** For the work that the input began in the page. */
  work: Deadline;
  /** For a navigation to get its answer. */
  navigation: Deadline;
  /** Whether the frame that followed the input counts as the first. */
  sinceInput?: boolean;
}

/**
 * Returns true once a rendering frame has passed with nothing of the input's work left, or the next document has come.
 * Returns false if patience runs out first.
 */
export async function settle(tab: Tab, events: ActionEvents, frames: Frame[], patience: Patience): Promise<boolean> {
  const { work, navigation } = patience;
  let restless = new Deadline(RESTLESS_MS);
  for (let round = 0, requestsSeen = 0; work.left > 0 && restless.left > 0; round++) {
    const sinceInput = patience.sinceInput === true && round === 0;
    const ticks = await atMost(work.left, Promise.all(frames.map((frame) => tickOf(frame, sinceInput, work.left))));
    if (!ticks && !events.isNavigationBegun) return false;

    if (ticks?.some((tick) => tick?.leaving === "download")) events.downloadExpected();
    if (events.expectsDownload && !(await tab.until(() => events.hasLeft, work.left))) return false;

    const isLeaving = frames.some(({ id, gone }, at) => id === MAIN_FRAME && (gone || ticks?.[at]?.leaving === "page"));
    if (isLeaving && !(await tab.until(() => events.isNavigationBegun || events.isNavigationOver, work.left)))
      return false;
    if (events.isNavigationBegun && !(await tab.until(() => events.isNavigationOver, navigation.left))) return false;
    if (events.isRefusedRequestDue)
      await tab.until(() => events.documentUrl, Math.min(LATE_REQUEST_MS, navigation.left));
    if (events.hasLeft || events.wantsPassword) return true;
    if (!ticks) return false;

    if (
      events.expectsPopup &&
      !(await tab.until(() => events.popup || events.wasPopupBlocked || events.hasLeft, work.left))
    )
      return false;

    const isPending = frames.some(
      ({ id }, at) => ticks[at]?.isPending || (id !== MAIN_FRAME && ticks[at]?.leaving === "page"),
    );
    const unrelated = ticks.flatMap((tick) => tick?.unrelated ?? []);
    const requests = events.requests.apartFrom(unrelated, frames.length > 1);
    events.errors.disown(unrelated);
    if (requests.open > 0 || requests.steps !== requestsSeen || isPending) restless = new Deadline(RESTLESS_MS);
    else if (!ticks.some((tick) => tick?.mutated)) {
      await popupArrival(tab, events, work);
      return true;
    }
    requestsSeen = requests.steps;
  }
  return false;
}

/** An application draws itself from what it fetches as it loads, and a read before that would miss it. */
export async function drawn(events: ActionEvents, frame: Frame, budget: Deadline): Promise<boolean> {
  const motion = new Deadline(Math.min(LOAD_MOTION_MS, budget.left));
  const quick = new Deadline(SETTLE_MS);
  for (let requestsSeen = events.requests.apartFrom([], false).steps; budget.left > 0; ) {
    const tick = await atMost(budget.left, tickOf(frame, false, motion.left));
    if (!tick || frame.tab.location.isNavigating) return false;
    const { open, steps } = events.requests.apartFrom(tick.unrelated, false);
    if (!tick.isPending && !open && steps <= requestsSeen) return true;
    if (!quick.left && !tick.showsBusy) return false;
    requestsSeen = steps;
  }
  return false;
}

async function tickOf(frame: Frame, sinceInput: boolean, timeLeft: number): Promise<Tick | undefined> {
  return frame.gone ? undefined : frame.page.action.tick(sinceInput, timeLeft).catch(unlessDocumentGone);
}

async function popupArrival(tab: Tab, events: ActionEvents, budget: Deadline): Promise<void> {
  const { popup } = events;
  await popup
    ?.until(() => !popup.location.isFresh || popup.url === "about:blank", budget.left)
    // A popup that turns out to be a download closes itself.
    .catch((error) => ignoreUnreachable(error) ?? tab.until(() => events.hasLeft, budget.left));
}
