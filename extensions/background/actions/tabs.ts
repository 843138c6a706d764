import type { ClosedTabs, FoundTab, TabInfo } from "../../protocol.gen.ts";
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { allows } from "../../shared/sites.ts";
import { answerWithin, NO_ANSWER } from "../../shared/time.ts";
import { addressMatcher, isWebUrl } from "../../shared/urls.ts";
import type { Handlers } from "../command/command.ts";
import { followNavigation, whereIs } from "../command/navigation.ts";
import { closeTab, fallBack, releaseTab } from "../command/tab-strip.ts";
import { show } from "../person/foreground.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { asFound, forget, heldTab, hold } from "../sessions/registry.ts";
import { sessionIsFull } from "../sessions/slots.ts";
import { reviewClients } from "../tab/raw-cdp.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";

const RESPONSE_MS = 3000;

function makeCurrent(tab: Tab): FoundTab {
  tab.session.update({ currentTabId: tab.id });
  return { tabId: tab.id, url: tab.url, borrowed: tab.borrowed };
}

function onlyMatch(matches: chrome.tabs.Tab[], wanted: string, ifNone: string): chrome.tabs.Tab {
  const [match] = matches;
  if (!match) throw new Failure("tab_missing", `no tab matches ${wanted}`, ifNone);
  if (matches.length === 1) return match;
  throw new Failure(
    "ambiguous_tab",
    `${matches.length} tabs match ${wanted}`,
    "give the exact URL, or use switch_tab or find_tab with active",
  );
}

async function borrow(session: Session, found: chrome.tabs.Tab): Promise<FoundTab> {
  const held = heldTab(found.id ?? -1);
  if (held?.session === session) return makeCurrent(held);
  if (held) throw new Failure("tab_busy", "another session holds that tab", "open the page in a tab of your own");
  if (found.incognito || !isWebUrl(found.url ?? "")) {
    throw new Failure("restricted_tab", "that tab is private or shows no web page", "ask the person to open the page");
  }
  // Naming the host would say where the person is.
  if (!allows(session.sites, found.url ?? ""))
    throw new Failure("domain_blocked", "that tab is not on an allowed site", "ask the person to allow it");
  const full = sessionIsFull(session);
  if (full) throw full;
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

async function openTabsOf(session: Session): Promise<chrome.tabs.Tab[]> {
  const tabs = await Promise.all([...session.tabs.keys()].map((id) => chrome.tabs.get(id).catch(ignoreUnreachable)));
  return tabs.filter((tab) => tab !== undefined).map((tab) => ({ ...tab, url: tab.url || tab.pendingUrl }));
}

/** Closes the task tabs and releases the borrowed ones. A task tab that asks to stay, or does not answer, is left as it is. */
async function putAway(
  session: Session,
  tabs: Tab[],
  insist: (tab: Tab) => boolean,
): Promise<ClosedTabs & { silent: Tab[] }> {
  const outcome = { closed: [] as number[], released: [] as number[], silent: [] as Tab[] };
  const putOne = async (tab: Tab): Promise<void> => {
    const closed = tab.borrowed ? await releaseTab(tab) : await closeTab(tab, insist);
    if (tab.borrowed) outcome.released.push(tab.id);
    else if (closed === NO_ANSWER) outcome.silent.push(tab);
    else if (closed) outcome.closed.push(tab.id);
  };
  await Promise.all(tabs.map(putOne));
  fallBack(session);
  return outcome;
}

function notClosedYet(tab: Tab): string {
  return `tab ${tab.id} was told to close and has not yet: it is busy, or is asking the person about unsaved work`;
}

function whyOpen(tab: Tab, silent: Tab[]): Failure {
  if (silent.includes(tab))
    return new Failure("outcome_unknown", notClosedYet(tab), "list_tabs shows whether it has gone since");
  const hint = "close_tab with dialog: accept discards its changes; release_tabs with keep leaves it to the person";
  return new Failure("dialog_open", `tab ${tab.id} asked to stay open, as pages with unsaved changes do`, hint);
}

export const tabActions = {
  async find_tab({ url, active }, { session }) {
    const matches = url === undefined ? () => true : addressMatcher(url);
    const candidates = active
      ? await chrome.tabs.query({ active: true, lastFocusedWindow: true })
      : await openTabsOf(session);
    const hint = active ? "ask the person to show the page" : "use list_tabs; borrow_tab searches the person's tabs";
    return borrow(
      session,
      onlyMatch(
        candidates.filter((tab) => matches(tab.url)),
        url ?? "the active one",
        hint,
      ),
    );
  },

  async borrow_tab({ url }, { session }) {
    const matches = addressMatcher(url);
    session.requireAllowed(`http://${url.trim().replace(/^[a-z]+:\/\//i, "")}`);
    const open = (await chrome.tabs.query({})).filter((tab) => !tab.incognito && matches(tab.url));
    const free = open.filter((tab) => !heldTab(tab.id ?? -1));
    const own = open.filter((tab) => session.tabs.has(tab.id ?? -1));
    return borrow(
      session,
      onlyMatch([free, own].find((some) => some.length) ?? open.slice(0, 1), url, "navigate to it instead"),
    );
  },

  async release_tabs({ keep = [], close = [] }, { session }) {
    const both = keep.find((id) => close.includes(id));
    if (both !== undefined) throw new Failure("invalid_args", `tab ${both} is in both keep and close`, "name it once");
    const named = (ids: number[]): Tab[] => [...new Set(ids)].map((id) => session.tab(id));
    const [kept, closing] = [named(keep), named(close)];
    await Promise.all(kept.map((tab) => releaseTab(tab)));
    const { closed, released, silent } = await putAway(session, closing, () => false);
    const stubborn = closing.find((tab) => session.tabs.has(tab.id));
    if (stubborn) throw whyOpen(stubborn, silent);
    return { closed, released: [...kept.map((tab) => tab.id), ...released] };
  },

  async list_tabs(_, { session }) {
    const describe = async ({ id = -1, url = "", title = "", groupId }: chrome.tabs.Tab): Promise<TabInfo> => {
      const isHidden = !allows(session.sites, url);
      return {
        tabId: id,
        url: isHidden ? "" : url,
        title: isHidden ? "" : title,
        active: id === session.state.currentTabId,
        borrowed: session.tabs.get(id)?.borrowed === true,
        groupTitle:
          groupId === session.state.groupId
            ? (await chrome.tabGroups.get(groupId).catch(ignoreUnreachable))?.title
            : undefined,
      };
    };
    return { tabs: await Promise.all((await openTabsOf(session)).map(describe)) };
  },

  async switch_tab({ tabId, focus }, command) {
    const tab = command.session.tab(tabId);
    if (tab.location.isDiscarded) await followNavigation(command, tab, { start: () => chrome.tabs.reload(tabId) });
    if (focus) await show(tab);
    makeCurrent(tab);
    return whereIs(tab);
  },

  async close_tab({ tabId, dialog }, { session }) {
    const tab = session.tab(tabId);
    const { silent, ...outcome } = await putAway(session, [tab], () => dialog === "accept");
    if (session.tabs.has(tab.id)) throw whyOpen(tab, silent);
    return outcome;
  },

  async close_session(_, { session, orphaned }) {
    session.close();
    reviewClients(session);
    const isPersons = ({ attention }: Tab): boolean =>
      attention.level === "used" || (orphaned && attention.level === "shown");
    const closing = [...session.tabs.values()].filter((tab) => tab.dialog?.type === "beforeunload" || !isPersons(tab));
    // What is unsaved in a tab that the person never saw is the session's own, and closing it is what was asked.
    const { closed, released, silent } = await putAway(session, closing, (tab) => tab.attention.level === "none");
    const staying = [...session.tabs.values()];
    await Promise.all(staying.map((tab) => releaseTab(tab)));
    await forget(session);
    return {
      closed,
      released: [...released, ...staying.map((tab) => tab.id)],
      note: silent.map(notClosedYet).join("; ") || undefined,
    };
  },
} satisfies Partial<Handlers>;
