// Starts a navigation of the main frame and follows it to its end: a page, a download, a dialog or an error.

import type { Answering, NavigateResult } from "../../protocol.gen.ts";
import { ended, Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { blocked } from "../../shared/sites.ts";
import { atMost, Deadline } from "../../shared/time.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { DocumentGone } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import { answerFor, downloadOf } from "./act.ts";
import { ABORT_GRACE_MS, arrival, begins, navigationFailed } from "./arrival.ts";
import type { Command } from "./command.ts";
import { retryOnNavigation } from "./targets.ts";

/** How long after DOMContentLoaded the load event is waited for. */
const LOAD_MS = 2000;
const WAKE_MS = 500;
const RENDER_MS = 1000;
/** A page that loads within this time would otherwise be waiting for the engine to be put into it. */
const QUICK_LOAD_MS = 80;

export interface NavigationPlan extends Answering {
  /** Gives the `Failure` to throw if the browser then never begins, where that is how it says no. */
  start(): Promise<unknown>;
  /** Whether the page is about to be read. */
  needsEngine?: boolean;
}

export async function followNavigation(command: Command, tab: Tab, plan: NavigationPlan): Promise<NavigateResult> {
  // A page that is stuck cannot be woken, and leaving it is the cure.
  if (!tab.location.isDiscarded) await atMost(WAKE_MS, tab.driver.wake().catch(ignoreUnreachable));
  await Promise.all([rulesInForce(), atMost(command.deadline.left / 2, tab.filter.configure())]);
  const events = tab.watch(answerFor(plan));
  try {
    if (!events.answer?.accept && (await tab.driver.dialogs.asksToStay?.()))
      return { ...(await whereIs(tab)), dialog: events.dialog };
    command.dispatch();
    command.overdue = new Failure(
      "outcome_unknown",
      "the page was still loading at the deadline",
      "wait for it, or take a snapshot",
    );
    const ifNothingBegins = await tab.interruptible(plan.start());
    if (ifNothingBegins instanceof Failure && !(await begins(tab, events))) throw ifNothingBegins;
    if (!(await arrival(tab, events, command.deadline))) throw command.overdue;
    if (events.wasFiltered) return { ...(await whereIs(tab)), blocked: true };
    const moved = events.hasMoved;
    const quickly = events.hasNewDocument && !plan.needsEngine ? await loadedQuickly(tab) : undefined;
    const page = quickly ?? (moved ? await loadedPage(command, tab) : undefined);
    if (page?.load && plan.needsEngine) await rendered(command, tab, events);
    if (events.refusedUrl) throw blocked(events.refusedUrl);
    const status = page?.status ?? events.status;
    const errorCause = moved && !page && tab.driver.navigation.errorPageCause?.(events);
    if (errorCause) throw navigationFailed(events, errorCause);
    return {
      ...(await whereIs(tab)),
      ...page,
      status,
      download: await downloadOf(events, command),
      dialog: events.dialog,
    };
  } catch (error) {
    if (events.dialog && hasCode(error, "dialog_open")) return { ...(await whereIs(tab)), dialog: events.dialog };
    throw error;
  } finally {
    tab.unwatch(events);
  }
}

export async function whereIs({ id }: Tab): Promise<{ tabId: number; url: string; title: string }> {
  const { url = "", title = "" } = await chrome.tabs.get(id);
  return { tabId: id, url, title };
}

/** An application draws itself from what it fetches as it loads, and a snapshot before that would miss it. */
async function rendered(command: Command, tab: Tab, events: ActionEvents): Promise<void> {
  const budget = new Deadline(Math.min(RENDER_MS, command.deadline.left / 4));
  // One frame passes in any case, since the page may know of a request before the background does.
  for (let seen = -1; budget.left > 0 && (events.requestsBegun > seen || events.isFetchingContent); ) {
    seen = events.requestsBegun;
    const page = (await atMost(budget.left, tab.frames.main().catch(ignoreUnreachable)))?.page;
    await tab.until(() => !events.isFetchingContent, budget.left);
    if (page) await atMost(budget.left, page.action.tick().catch(ignoreUnreachable));
  }
}

async function loadedQuickly(tab: Tab): Promise<Partial<NavigateResult> | undefined> {
  const loading = tab.driver.navigation.plainLoad?.().catch(ignoreUnreachable);
  const [page] = (await atMost(QUICK_LOAD_MS, Promise.all([loading, loading && tab.filter.hiding]))) ?? [];
  return page && !tab.location.isNavigating && !tab.dialog ? { ...page, load: "load" } : undefined;
}

async function loadedPage(command: Command, tab: Tab): Promise<Partial<NavigateResult> | undefined> {
  const read = async (): Promise<Partial<NavigateResult>> => {
    const frame = await tab.frames.main();
    const { page } = frame;
    const loaded = page.document.infoWhenLoaded();
    void ended(loaded);
    await Promise.all([page.document.loaded("domcontentloaded"), atMost(LOAD_MS, tab.filter.hiding)]);
    const { readyState, interrupted, url, title, status } =
      (await atMost(Math.min(LOAD_MS, command.deadline.left / 2), loaded)) ?? (await page.document.info());
    // A script that redirects cuts the parsing short; the page that it leads to is the one to report.
    if (interrupted) await tab.until(() => frame.gone || tab.location.isNavigating, ABORT_GRACE_MS);
    await tab.until(() => frame.gone || !tab.location.isNavigating, interrupted ? command.deadline.left / 2 : LOAD_MS);
    if (frame.gone) throw new DocumentGone();
    return { url, title, status, load: readyState === "complete" ? "load" : "domcontentloaded" };
  };
  // It may have arrived at a page that extensions cannot look into, such as a blank one or a PDF.
  return retryOnNavigation(command, tab, read).catch((error) => {
    if (!hasCode(error, "restricted_tab")) throw error;
    return tab.url === "about:blank" ? { title: "", load: "load" as const } : undefined;
  });
}
