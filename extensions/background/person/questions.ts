// What sessions ask the person for: sites and tabs. A question stays until it is answered, and all share one page.

import { ignoreRefusal } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { allSessions } from "../sessions/registry.ts";
import { changeSettings, settings } from "../storage/settings.ts";
import { driver } from "../tab/driver.ts";
import type { Question, Session } from "../tab/session.ts";
import { activityChanged } from "./activity.ts";
import { lendTab, mayBorrow } from "./lending.ts";
import { goToTab } from "./windows.ts";

export type Answer = "session" | "always" | "never" | "all" | "lend" | "decline";
export type Subject = Omit<Question, "id">;

const PAGE = "questions.html";
/** A session that asks for more loses its oldest question, so that it cannot bury those of others. */
const MOST_EACH = 5;

let pageTabId: number | undefined;
let arranging = Promise.resolve();

export function isOpen(session: Session, { site, tab }: Subject): boolean {
  const access = session.access.toSite(site);
  if (session.stopped || session.closed || access === "refused") return false;
  return tab
    ? !mayBorrow(session, tab.id, site) && !session.state.declinedTabs?.includes(tab.id)
    : access === "undecided";
}

function isAbout(question: Subject, { site, tab }: Subject): boolean {
  return question.site === site && question.tab?.id === tab?.id;
}

export function ask(session: Session, subject: Subject): void {
  const { questions = [] } = session.state;
  if (!questions.some((question) => isAbout(question, subject)))
    session.update({ questions: [...questions, { id: crypto.randomUUID(), ...subject }].slice(-MOST_EACH) });
  activityChanged.emit();
  arrange(true);
}

/** Drops the questions that have their answer, and those that are `moot`. */
export function reviewQuestions(moot?: (question: Question, session: Session) => boolean): void {
  for (const session of allSessions()) {
    const { questions = [] } = session.state;
    const open = questions.filter((question) => isOpen(session, question) && !moot?.(question, session));
    if (open.length < questions.length) session.update({ questions: open });
  }
  activityChanged.emit();
  arrange(false);
}

export function withdraw(asker: Session, subject: Subject): void {
  reviewQuestions((question, session) => session === asker && isAbout(question, subject));
}

export async function answerQuestion(id: string, answer: Answer): Promise<void> {
  const session = allSessions().find(({ state }) => state.questions?.some((question) => question.id === id));
  const { site, tab } = session?.state.questions?.find((question) => question.id === id) ?? {};
  if (!session || site === undefined) return;
  const { grantedSites = [], declinedTabs = [] } = session.state;
  if (tab && answer === "lend") lendTab(session, tab.id, site);
  else if (tab) session.update({ declinedTabs: [...declinedTabs, tab.id] });
  else if (answer === "session") session.update({ grantedSites: [...grantedSites, site] });
  else if (answer === "always") await changeSettings({ grantedSites: [...settings.grantedSites, site] });
  else if (answer === "never") await changeSettings({ refusedSites: [...settings.refusedSites, site] });
  else if (answer === "all") await changeSettings({ allSites: true });
}

/** The tab that shows the questions, if it is open. It outlives a restart of the background. */
async function questionsTab(): Promise<number | undefined> {
  // Until its page has come, it is known only by its id.
  const isIt = ({ id, url = "" }: chrome.tabs.Tab): boolean =>
    url === chrome.runtime.getURL(PAGE) || (id === pageTabId && !isWebUrl(url));
  return (await chrome.tabs.query({})).find(isIt)?.id;
}

/** A page without the keyboard may be behind another, so a notification leads to it. */
async function present(): Promise<void> {
  const { id, windowId = -1 } = (await driver.openUnfocused(chrome.runtime.getURL(PAGE))) ?? {};
  pageTabId = id;
  const message = chrome.i18n.getMessage("questions_title");
  chrome.windows.update(windowId, { drawAttention: true }).catch(ignoreRefusal);
  chrome.notifications
    .create(PAGE, { type: "basic", iconUrl: "icons/128.png", title: "oh-my-webbridge", message })
    .catch(ignoreRefusal);
}

export async function showQuestions(): Promise<void> {
  const tabId = await questionsTab();
  if (tabId !== undefined) await goToTab(tabId);
}

function arrange(mayOpen: boolean): void {
  const step = async (): Promise<void> => {
    const open = await questionsTab();
    const isWanted = allSessions().some(({ state }) => state.questions?.length);
    if (open !== undefined && !isWanted)
      await Promise.all([chrome.tabs.remove(open), chrome.notifications.clear(PAGE)]).catch(ignoreRefusal);
    if (open === undefined && isWanted && mayOpen) await present();
  };
  arranging = arranging.then(step).catch(logFault);
}

export function forgetQuestionsOn(tabId: number): void {
  const isOnTab = ({ tab }: Question): boolean => tab?.id === tabId;
  const askers = allSessions().filter(({ state }) => state.questions?.some(isOnTab));
  // Closing the tab is an answer, which a waiting call should hear.
  for (const session of askers) session.update({ declinedTabs: [...(session.state.declinedTabs ?? []), tabId] });
  if (askers.length) reviewQuestions();
}
