import type { ClosedTabs, TabInfo } from "../../protocol.gen.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { blocked } from "../../shared/sites.ts";
import { NO_ANSWER } from "../../shared/time.ts";
import { addressMatcher, destination } from "../../shared/urls.ts";
import type { Handlers } from "../command/command.ts";
import { followNavigation, whereIs } from "../command/navigation.ts";
import { closeTab, fallBack, releaseTab } from "../command/tab-strip.ts";
import { show } from "../person/foreground.ts";
import { lendTab, offeredTabs } from "../person/lending.ts";
import { reviewQuestions } from "../person/questions.ts";
import { forget, heldTab } from "../sessions/registry.ts";
import { siteOf } from "../tab/access.ts";
import { reviewClients } from "../tab/raw-cdp.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";
import { borrow, makeCurrent, onlyMatch } from "./borrowing.ts";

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
  async find_tab({ url, active }, command) {
    const { session } = command;
    const matches = url === undefined ? () => true : addressMatcher(url);
    const candidates = active
      ? await chrome.tabs.query({ active: true, lastFocusedWindow: true })
      : (await openTabsOf(session)).map((tab) => ({ ...tab, ...session.tabs.get(tab.id ?? -1)?.shown(tab) }));
    const hint = active ? "ask the person to show the page" : "use list_tabs; borrow_tab searches the person's tabs";
    return borrow(
      command,
      onlyMatch(
        candidates.filter((tab) => matches(tab.url)),
        url ?? "the active one",
        hint,
      ),
    );
  },

  async borrow_tab({ url }, command) {
    const { session } = command;
    const matches = addressMatcher(url);
    if (!session.access.mayLoad(destination(url))) throw blocked(destination(url));
    const open = (await chrome.tabs.query({})).filter(
      (tab) => !tab.incognito && !heldTab(tab.id ?? -1)?.isHandedOff && matches(tab.url),
    );
    const offered = open.filter((tab) => offeredTabs().includes(tab.id ?? -1));
    const free = open.filter((tab) => !heldTab(tab.id ?? -1));
    const own = open.filter((tab) => session.tabs.has(tab.id ?? -1));
    return borrow(
      command,
      onlyMatch([offered, free, own].find((some) => some.length) ?? open.slice(0, 1), url, "navigate to it instead"),
    );
  },

  async release_tabs({ keep = [], close = [] }, { session }) {
    const both = keep.find((id) => close.includes(id));
    if (both !== undefined) throw new Failure("invalid_args", `tab ${both} is in both keep and close`, "name it once");
    const named = (ids: number[]): Tab[] => [...new Set(ids)].map((id) => session.tab(id));
    const [kept, closing] = [named(keep), named(close)];
    // What a session hands over, it may take up again.
    for (const tab of kept) if (session.access.maySee(tab.url)) lendTab(session, tab.id, siteOf(tab.url));
    await Promise.all(kept.map((tab) => releaseTab(tab)));
    const { closed, released, silent } = await putAway(session, closing, () => false);
    const stubborn = closing.find((tab) => session.tabs.has(tab.id));
    if (stubborn) throw whyOpen(stubborn, silent);
    return { closed, released: [...kept.map((tab) => tab.id), ...released] };
  },

  async list_tabs(_, { session }) {
    const describe = async ({ id = -1, url = "", title = "", groupId }: chrome.tabs.Tab): Promise<TabInfo> => {
      return {
        tabId: id,
        ...(session.tabs.get(id)?.shown({ url, title }) ?? { url: "", title: "" }),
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
    if (session.state.questions?.length) reviewQuestions();
    await forget(session);
    return {
      closed,
      released: [...released, ...staying.map((tab) => tab.id)],
      note: silent.map(notClosedYet).join("; ") || undefined,
    };
  },
} satisfies Partial<Handlers>;
