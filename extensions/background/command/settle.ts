// Waits for the end of what an input set off.

import { ignoreUnreachable } from "../../shared/failure.ts";
import { atMost, type Deadline } from "../../shared/time.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { DocumentGone, type Frame, MAIN_FRAME, unlessDocumentGone } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";

type Tick = Awaited<ReturnType<Frame["page"]["action"]["tick"]>>;

/**
 * Returns true once a rendering frame has passed with no mutation and no new request, or the next document is parsed.
 * Returns false if the budget runs out first. With `sinceInput`, the frame that followed the input counts as the first.
 */
export async function settle(
  tab: Tab,
  events: ActionEvents,
  frames: Frame[],
  budget: Deadline,
  sinceInput: boolean,
): Promise<boolean> {
  const until = (holds: () => unknown): Promise<boolean> => tab.until(holds, budget.left);
  for (let round = 0, requestsSeen = 0; budget.left > 0; round++) {
    const ticks = await atMost(
      budget.left,
      Promise.all(frames.map((frame) => tickOf(frame, sinceInput && round === 0))),
    );
    if (!ticks) return false;

    if (ticks.some((tick) => tick?.leaving === "download")) events.downloadExpected();
    if (events.expectsDownload && !(await until(() => events.hasLeft))) return false;

    const isLeaving = frames.some(({ id, gone }, at) => id === MAIN_FRAME && (gone || ticks[at]?.leaving === "page"));
    if ((isLeaving || events.isNavigationBegun) && !(await until(() => events.isNavigationOver))) return false;
    if (events.hasNewDocument) return isParsed(tab, budget);

    if (events.expectsPopup && !(await until(() => events.popup || events.wasPopupBlocked || events.hasLeft)))
      return false;
    if (!(await until(() => !events.hasOpenRequests || events.hasLeft))) return false;

    if (!ticks.some((tick) => tick?.mutated) && events.requestsBegun === requestsSeen) {
      await popupArrival(tab, events, budget);
      return true;
    }
    requestsSeen = events.requestsBegun;
  }
  return false;
}

async function tickOf(frame: Frame, sinceInput: boolean): Promise<Tick | undefined> {
  return frame.gone ? undefined : frame.page.action.tick(sinceInput).catch(unlessDocumentGone);
}

async function isParsed(tab: Tab, budget: Deadline): Promise<boolean> {
  const parsed = tab.frames.main().then(({ page }) => page.document.loaded("domcontentloaded"));
  // A page that extensions cannot enter has nothing to wait for. One that is gone has sent the tab on again.
  const outcome = parsed.then(
    () => true,
    (error) => ignoreUnreachable(error) ?? !(error instanceof DocumentGone),
  );
  return (await atMost(budget.left, outcome)) === true;
}

async function popupArrival(tab: Tab, events: ActionEvents, budget: Deadline): Promise<void> {
  const { popup } = events;
  await popup
    ?.until(() => !popup.location.isFresh || popup.url === "about:blank", budget.left)
    // A popup that turns out to be a download closes itself.
    .catch((error) => ignoreUnreachable(error) ?? tab.until(() => events.hasLeft, budget.left));
}
