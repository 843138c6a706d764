// Taking one of the person's open tabs into a session.

import type { FoundTab } from "../../protocol.gen.ts";
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { abridge } from "../../shared/text.ts";
import { answerWithin, NO_ANSWER } from "../../shared/time.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { settles } from "../command/approval.ts";
import type { Command } from "../command/command.ts";
import { releaseTab } from "../command/tab-strip.ts";
import { lendTab, mayBorrow } from "../person/lending.ts";
import type { Subject } from "../person/questions.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { asFound, heldTab, hold } from "../sessions/registry.ts";
import { sessionIsFull } from "../sessions/slots.ts";
import { siteOf } from "../tab/access.ts";
import type { Tab } from "../tab/tab.ts";

const RESPONSE_MS = 3000;
const TITLE_LENGTH = 200;

export function makeCurrent(tab: Tab): FoundTab {
  tab.session.update({ currentTabId: tab.id });
  return { tabId: tab.id, url: tab.shown(tab).url, borrowed: tab.borrowed };
}

export function onlyMatch(matches: chrome.tabs.Tab[], wanted: string, ifNone: string): chrome.tabs.Tab {
  const [match] = matches;
  if (!match) throw new Failure("tab_missing", `no tab matches ${wanted}`, ifNone);
  if (matches.length === 1) return match;
  throw new Failure(
    "ambiguous_tab",
    `${matches.length} tabs match ${wanted}`,
    "give the exact URL, or use switch_tab or find_tab with active",
  );
}

export async function borrow(command: Command, found: chrome.tabs.Tab): Promise<FoundTab> {
  const { session } = command;
  const { id = -1, url = "", title = "" } = found;
  const held = heldTab(id);
  if (held?.session === session) return makeCurrent(held);
  if (held) throw new Failure("tab_busy", "another session holds that tab", "open the page in a tab of your own");
  if (found.incognito || !isWebUrl(url)) {
    throw new Failure("restricted_tab", "that tab is private or shows no web page", "ask the person to open the page");
  }
  // Naming the host would say where the person is.
  if (!session.access.mayLoad(url))
    throw new Failure("domain_blocked", "that tab is not on an allowed site", "ask the person to allow it");
  const full = sessionIsFull(session);
  if (full) throw full;
  command.destination = url;
  const site = siteOf(url);
  if (!mayBorrow(session, id, site)) {
    await askFor(command, { site, tab: { id, title: abridge(title, TITLE_LENGTH) } });
    // The tab may have closed, moved on or been taken while the person thought.
    const now = await chrome.tabs.get(id).catch(ignoreUnreachable);
    if (now) return borrow(command, now);
    throw new Failure("tab_missing", "that tab was closed", "navigate to the page instead");
  }
  lendTab(session, id, site);
  const tab = hold(session, { ...asFound(found), borrowed: true });
  await rulesInForce();
  // A frozen page answers nothing until it is woken.
  if (found.frozen) await tab.driver.wake().catch(ignoreUnreachable);
  const refusal = tab.location.isDiscarded ? undefined : await obstacleIn(tab);
  if (!refusal) return makeCurrent(tab);
  await releaseTab(tab);
  throw refusal;
}

/** No browser tells of a dialog that opened before the tab was held, and in Chrome it looks just like a busy page. */
async function obstacleIn(tab: Tab): Promise<Failure | undefined> {
  const asking = tab.frames.main().then(({ page }) => page.document.responds());
  const answer = await answerWithin(
    RESPONSE_MS,
    asking.then(
      () => undefined,
      (error) => (hasCode(error, "dialog_open") ? error : ignoreUnreachable(error)),
    ),
  );
  if (answer !== NO_ANSWER)
    return answer && new Failure("dialog_open", "the tab has a dialog open", "ask the person to answer it");
  const cause = `the tab did not answer within ${RESPONSE_MS / 1000} seconds: it is busy, or has a dialog open`;
  return new Failure("tab_busy", cause, "try again, then ask the person to look at it");
}

/** Its errors name neither the tab nor its site, which would say where the person is. */
async function askFor(command: Command, subject: Required<Subject>): Promise<void> {
  const isDeclined = (): boolean => command.session.state.declinedTabs?.includes(subject.tab.id) === true;
  if (!isDeclined() && !(await settles(command, subject))) {
    const hint = "tell them that omw is asking in their browser, then send this again";
    throw new Failure("approval_pending", "the person has been asked to lend that tab, and has not answered", hint);
  }
  if (isDeclined())
    throw new Failure(
      "forbidden",
      "the person has declined to lend that tab",
      "tell them; they can offer it in omw's toolbar popup",
    );
}
