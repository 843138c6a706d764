// Starts a navigation of the main frame and follows it to its end: a page, a download, a dialog or an error.

import type { Answering, NavigateResult } from "../../protocol.gen.ts";
import { Failure, hasCode } from "../../shared/failure.ts";
import { blocked } from "../../shared/sites.ts";
import { atMost, Deadline, ignore } from "../../shared/time.ts";
import { ActionEvents, wasAborted } from "../tab/action-events.ts";
import { DocumentGone } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import { answerFor, downloadOf } from "./act.ts";
import type { Command } from "./command.ts";
import { retryOnNavigation } from "./targets.ts";

/** How long after DOMContentLoaded the load event is waited for. */
const LOAD_MS = 2000;
/** How long after an abort a download, or a navigation that replaced ours, may take to show. */
const ABORT_GRACE_MS = 1000;
/** How long a browser may take to begin a navigation at all. */
const BEGIN_MS = 3000;
const WAKE_MS = 500;
const RENDER_MS = 1000;
/** A page that loads within this time would otherwise be waiting for the engine to be put into it. */
const QUICK_LOAD_MS = 80;

export interface NavigationPlan extends Answering {
  start(): Promise<void>;
  /** Whether the page is about to be read. */
  needsEngine?: boolean;
  /** What to throw if the browser never begins. */
  ifNothingBegins?: Failure;
}

export async function followNavigation(command: Command, tab: Tab, plan: NavigationPlan): Promise<NavigateResult> {
  const watch = new ActionEvents(answerFor(plan));
  // A page that is stuck cannot be woken, and leaving it is the cure.
  if (!tab.discarded) await atMost(WAKE_MS, tab.driver.wake().catch(ignore));
  await atMost(command.deadline.left / 2, tab.filter.configure());
  tab.watch = watch;
  try {
    if (!watch.answer?.accept && (await tab.driver.dialogs.asksToStay?.()))
      return { ...(await whereIs(tab)), dialog: watch.dialog };
    command.dispatch();
    command.overdue = new Failure(
      "outcome_unknown",
      "the page was still loading at the deadline",
      "wait for it, or take a snapshot",
    );
    await tab.interruptible(plan.start());
    await arrival(command, tab, watch, plan);
    if (watch.filtered && !watch.committed) return { ...(await whereIs(tab)), blocked: true };
    const moved = watch.committed || watch.sameDocument;
    const quickly = watch.committed && !plan.needsEngine ? await loadedQuickly(tab) : undefined;
    const page = quickly ?? (moved ? await loadedPage(command, tab) : undefined);
    if (page?.load && plan.needsEngine) await rendered(command, tab, watch);
    if (watch.refused) throw blocked(watch.refused);
    const status = page?.status ?? watch.document?.status;
    // Firefox commits its error page for some failures, such as a redirect loop, as if it were the site's.
    const isErrorPage = moved && !page && (status ?? 0) < 400 && (watch.navigationError ?? (status ?? 0) >= 300);
    if (isErrorPage) throw failed(watch, watch.document?.error ?? watch.navigationError ?? "it redirects in a loop");
    return {
      ...(await whereIs(tab)),
      ...page,
      status,
      download: await downloadOf(watch, command),
      dialog: watch.dialog,
    };
  } catch (error) {
    if (watch.dialog && hasCode(error, "dialog_open")) return { ...(await whereIs(tab)), dialog: watch.dialog };
    throw error;
  } finally {
    if (tab.watch === watch) tab.watch = undefined;
  }
}

export async function whereIs({ id }: Tab): Promise<{ tabId: number; url: string; title: string }> {
  const { url = "", title = "" } = await chrome.tabs.get(id);
  return { tabId: id, url, title };
}

async function arrival(command: Command, tab: Tab, watch: ActionEvents, plan: NavigationPlan): Promise<void> {
  const stayed = (): boolean => watch.dialog?.type === "beforeunload" && watch.answer?.accept === false;
  // The page being left may push a state of its own while the next one is fetched.
  const isSameDocument = (): boolean => watch.sameDocument && watch.document === undefined;
  const arrived = (): boolean =>
    watch.committed || isSameDocument() || watch.downloadId !== undefined || stayed() || watch.filtered;
  const isFetching = (): boolean => watch.document !== undefined && watch.requests.has(watch.document.id);
  const error = (): string | undefined => watch.document?.error ?? (isFetching() ? undefined : watch.navigationError);
  const hasNoContent = (): boolean => watch.document?.status === 204 || watch.document?.status === 205;

  const begins = (): boolean => watch.began || watch.document !== undefined || arrived() || error() !== undefined;
  if (plan.ifNothingBegins && !(await tab.until(begins, BEGIN_MS))) throw plan.ifNothingBegins;
  for (;;) {
    if (!(await tab.until(() => arrived() || error() || hasNoContent() || watch.refused, command.deadline.left)))
      throw command.overdue;
    if (watch.refused) throw blocked(watch.refused);
    const cause = hasNoContent() ? `the server answered ${watch.document?.status}, which has no page` : error();
    const aborted = wasAborted(cause);
    if (!cause || watch.filtered || (aborted && arrived())) return;
    // A browser draws its own page for an error status with no body. The status says it all.
    if ((watch.document?.status ?? 0) >= 400) return;
    if (!aborted || !(await tab.until(() => arrived() || !error(), ABORT_GRACE_MS))) {
      throw failed(watch, cause);
    }
  }
}

function failed(watch: ActionEvents, cause: string): Failure {
  return new Failure(
    "navigation_failed",
    `${watch.document?.url ?? "the page"} did not load: ${cause}`,
    "check the address and the network",
  );
}

/** An application draws itself from what it fetches as it loads, and a snapshot before that would miss it. */
async function rendered(command: Command, tab: Tab, watch: ActionEvents): Promise<void> {
  const budget = new Deadline(Math.min(RENDER_MS, command.deadline.left / 4));
  const isFetching = (): boolean => watch.requests.values().some((id) => id !== watch.document?.id);
  // One frame passes in any case, since the page may know of a request before the background does.
  for (let seen = -1; budget.left > 0 && (watch.requestsBegun > seen || isFetching()); ) {
    seen = watch.requestsBegun;
    const page = (await atMost(budget.left, tab.frames.main().catch(ignore)))?.page;
    await tab.until(() => !isFetching(), budget.left);
    if (page) await atMost(budget.left, page.action.tick().catch(ignore));
  }
}

async function loadedQuickly(tab: Tab): Promise<Partial<NavigateResult> | undefined> {
  const loading = tab.driver.navigation.plainLoad?.().catch(ignore);
  const [page] = (await atMost(QUICK_LOAD_MS, Promise.all([loading, loading && tab.filter.hiding]))) ?? [];
  return page && !tab.navigating && !tab.dialog ? { ...page, load: "load" } : undefined;
}

async function loadedPage(command: Command, tab: Tab): Promise<Partial<NavigateResult> | undefined> {
  const read = async (): Promise<Partial<NavigateResult>> => {
    const frame = await tab.frames.main();
    const { page } = frame;
    const loaded = page.document.infoWhenLoaded();
    loaded.catch(ignore);
    await Promise.all([page.document.loaded("domcontentloaded"), atMost(LOAD_MS, tab.filter.hiding)]);
    const { readyState, interrupted, ...info } =
      (await atMost(Math.min(LOAD_MS, command.deadline.left / 2), loaded)) ?? (await page.document.info());
    // A script that redirects cuts the parsing short; the page that it leads to is the one to report.
    if (interrupted) await tab.until(() => frame.gone || tab.navigating, ABORT_GRACE_MS);
    await tab.until(() => frame.gone || !tab.navigating, interrupted ? command.deadline.left / 2 : LOAD_MS);
    if (frame.gone) throw new DocumentGone();
    return { ...info, load: readyState === "complete" ? "load" : "domcontentloaded" };
  };
  // It may have arrived at a page that extensions cannot look into, such as a blank one or a PDF.
  return retryOnNavigation(command, tab, read).catch((error) => {
    if (!hasCode(error, "restricted_tab")) throw error;
    return tab.url === "about:blank" ? { title: "", load: "load" as const } : undefined;
  });
}
