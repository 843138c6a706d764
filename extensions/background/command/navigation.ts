// Starts a navigation of the main frame and follows it to its end: a page, a download, a dialog or an error.

import type { Answering, Input, NavigateResult } from "../../protocol.gen.ts";
import { ended, Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { blocked } from "../../shared/sites.ts";
import { atMost, Deadline } from "../../shared/time.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { Unapproved } from "../tab/access.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { DocumentGone, MAIN_FRAME } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import { awaitsApproval, withApproval } from "./approval.ts";
import { ABORT_GRACE_MS, arrival, begins, navigationFailed } from "./arrival.ts";
import type { Command } from "./command.ts";
import { downloadOf } from "./downloads.ts";
import { errorsOf, requireRouted } from "./errors.ts";
import { DRAW_MS, drawn } from "./settle.ts";
import { retryOnNavigation } from "./targets.ts";

/** How long after DOMContentLoaded the load event is waited for. */
const LOAD_MS = 2000;
const FIRST_ANSWERS_MS = 500;
const WAKE_MS = 500;
/** A page that loads within this time would otherwise be waiting for the engine to be put into it. */
const QUICK_LOAD_MS = 80;

const STILL_AT_WORK = "the page was still fetching or drawing; if a part is missing, wait for it";

export interface NavigationPlan extends Answering {
  /** Gives the `Failure` to throw if the browser then never begins, where that is how it says no. */
  start(): Promise<unknown>;
  /** Whether the page is about to be read. */
  needsEngine?: boolean;
}

export async function followNavigation(command: Command, tab: Tab, plan: NavigationPlan): Promise<NavigateResult> {
  await requireNoDraft(command, tab);
  // A page that is stuck cannot be woken, and leaving it is the cure.
  if (!tab.location.isDiscarded) await atMost(WAKE_MS, tab.driver.wake().catch(ignoreUnreachable));
  await Promise.all([rulesInForce(), atMost(command.deadline.left / 2, tab.filter.configure())]);
  tab.filter.requireRoutes();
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
    const page = await landing(command, tab, events, plan.needsEngine);
    if (!plan.needsEngine && page.load) await firstAnswers(command, tab, events);
    requireRouted(events);
    return {
      ...page,
      errors: await errorsOf(command, tab, events),
      download: await downloadOf(events, command),
      dialog: events.dialog,
    };
  } catch (error) {
    requireRouted(events);
    if (events.dialog && hasCode(error, "dialog_open")) return { ...(await whereIs(tab)), dialog: events.dialog };
    throw error;
  } finally {
    tab.unwatch(events);
  }
}

/** What a page asks for as it loads may fail just after it has. */
async function firstAnswers(command: Command, tab: Tab, events: ActionEvents): Promise<void> {
  const isOpen = async (): Promise<boolean | undefined> =>
    // Firefox tells of a request later than the page does.
    events.requests.apartFrom([], false).open > 0 ||
    tab.frames.connected.find(({ id }) => id === MAIN_FRAME)?.page.action.awaitsAnswer();
  const patience = new Deadline(Math.min(FIRST_ANSWERS_MS, command.deadline.left / 4));
  const wait = async (): Promise<void> => {
    // The frame after the last answer lets the page's handler of it throw.
    while (patience.left && (await isOpen())) await (await tab.frames.main()).page.action.tick();
  };
  await atMost(patience.left, wait().catch(ignoreUnreachable));
}

async function requireNoDraft(command: Command, tab: Tab): Promise<void> {
  if (!tab.borrowed || tab.location.isDiscarded || tab.location.hasCrashed) return;
  // The person may have taken the tab to a site of their own.
  command.session.access.require(tab.url);
  const { answers, isWhole } = await tab.frames.askEach(await tab.frames.list(), ({ page }) => page.person.draft());
  const field = answers.find(Boolean);
  if (field) throw holdsDraft(field);
  if (!isWhole)
    throw new Failure("tab_busy", "the tab is busy, and may hold unsaved text of the person's", "navigate with newTab");
}

export function holdsDraft(field: string): Failure {
  const cause = `${field} holds text that the person typed, which leaving the page would lose`;
  return new Failure("borrowed_tab", cause, "navigate with newTab, or ask the person to save or clear it");
}

export function answerFor({ dialog, promptText }: Pick<Input, "dialog" | "promptText">): DialogAnswer | undefined {
  return dialog && { accept: dialog === "accept", promptText };
}

/** Where a navigation that has arrived ends up. With `isRead`, waits until that page has drawn itself. */
export async function landing(
  command: Command,
  tab: Tab,
  events: ActionEvents,
  isRead = false,
): Promise<NavigateResult> {
  requireNoPassword(events);
  const { access } = tab.session;
  const moved = events.hasMoved;
  const quickly = events.hasNewDocument && !isRead && access.maySee(tab.url) ? await loadedQuickly(tab) : undefined;
  let page = quickly ?? (moved ? await loadedPage(command, tab) : undefined);
  const budget = new Deadline(Math.min(DRAW_MS, command.deadline.left / 4));
  let isAtWork = false;
  while (isRead && page?.load && tab.url !== "about:blank" && budget.left > 0) {
    const frame = await tab.frames.main().catch(ignoreUnreachable);
    isAtWork = frame !== undefined && !(await drawn(events, frame, budget));
    if (!isAtWork || !(frame?.gone || tab.location.isNavigating)) break;
    page = await loadedPage(command, tab);
  }
  if (events.refusedPage) throw blocked(events.refusedPage);
  requireNoPassword(events);
  if (moved && access.to(tab.url) === "undecided") return { ...(await whereIs(tab)), note: awaitsApproval(tab.url) };
  const errorCause = moved && !page && tab.driver.navigation.errorPageCause?.(events);
  if (errorCause) throw navigationFailed(events, errorCause);
  const status = page?.status ?? events.status;
  // A browser's own page for an error status can be slower to show than the status is to come.
  const isErrorPage = !page && (status ?? 0) >= 400;
  const note = isAtWork && page ? STILL_AT_WORK : undefined;
  return { ...(await whereIs(tab)), ...page, ...(isErrorPage && { url: events.documentUrl, title: "" }), status, note };
}

function requireNoPassword({ wantsPassword, documentUrl }: ActionEvents): void {
  if (!wantsPassword) return;
  const hint = "use handoff, so that the person can sign in; never guess a password";
  throw new Failure(
    "dialog_open",
    `${documentUrl} asks for a user name and password, in a prompt of the browser's`,
    hint,
  );
}

export async function whereIs(tab: Tab): Promise<{ tabId: number; url: string; title: string }> {
  return { tabId: tab.id, ...tab.shown(await chrome.tabs.get(tab.id)) };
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
  return withApproval(
    command,
    () => retryOnNavigation(command, tab, read),
    () => true,
  ).catch((error) => {
    if (error instanceof Unapproved) return undefined;
    if (!hasCode(error, "restricted_tab")) throw error;
    return tab.url === "about:blank" ? { title: "", load: "load" as const } : undefined;
  });
}
