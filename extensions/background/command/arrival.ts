// Waits for a navigation that omw began to end: in a page, a download, a refusal or an error.

import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { blocked } from "../../shared/sites.ts";
import type { Deadline } from "../../shared/time.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import type { Tab } from "../tab/tab.ts";

/** How long after an abort a download, or a navigation that replaced ours, may take to show. */
export const ABORT_GRACE_MS = 1000;
/** How long a browser may take to begin a navigation at all. */
const BEGIN_MS = 3000;

/** Whether the browser begins the navigation, where it does not say that it has nowhere to go. */
export async function begins(tab: Tab, events: ActionEvents): Promise<boolean> {
  const hasBegun = (): unknown => events.isNavigationBegun || events.documentUrl || events.hasArrived || events.failure;
  if (await tab.until(hasBegun, BEGIN_MS / 2)) return true;
  // A busy page holds the navigation up, so silence counts only from when the page answers.
  await tab.frames
    .main()
    .then(({ page }) => page.document.responds())
    .catch(ignoreUnreachable);
  return tab.until(hasBegun, BEGIN_MS / 2);
}

/** Returns false if the deadline comes first, and throws if the navigation fails. */
export async function arrival(tab: Tab, events: ActionEvents, deadline: Deadline): Promise<boolean> {
  for (;;) {
    if (!(await tab.until(() => events.hasArrived || events.failure || events.refusedPage, deadline.left)))
      return false;
    if (events.refusedPage) throw blocked(events.refusedPage);
    const { failure, status = 0 } = events;
    // A browser draws its own page for an error status with no body. The status says it all.
    if (!failure || events.wasFiltered || status >= 400) return true;
    if (!tab.driver.navigation.wasAborted(failure)) throw navigationFailed(events, failure);
    if (events.hasArrived) return true;
    const isTakenUp = await tab.until(() => events.hasArrived || !events.failure, ABORT_GRACE_MS);
    if (!isTakenUp) throw navigationFailed(events, failure);
  }
}

/** Why a navigation that a page began ends on the browser's error page. One that is given up leaves the page as it was. */
export function errorPageCause(tab: Tab, events: ActionEvents): string | undefined {
  const { status = 0, failure = events.navigationError } = events;
  if (!failure || !events.documentUrl || events.hasLeft || status === 204 || status === 205) return undefined;
  return status >= 400 || !tab.driver.navigation.wasAborted(failure) ? failure : undefined;
}

export function navigationFailed(events: ActionEvents, cause: string): Failure {
  return new Failure(
    "navigation_failed",
    `${events.documentUrl ?? "the page"} did not load: ${cause}`,
    "check the address and the network",
  );
}
