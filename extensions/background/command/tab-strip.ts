// Opening, grouping and closing tabs, without taking the person's focus or losing their work.

import { Failure, ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import { atMost, NO_ANSWER } from "../../shared/time.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { asFound, hold, letGo, stoppedByPerson } from "../sessions/registry.ts";
import { BROWSER_TABS, sessionIsFull, slots } from "../sessions/slots.ts";
import { settings } from "../storage/settings.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";

type Opener = Pick<Command, "session" | "finished" | "overdue">;

/** Makes a blank tab the session's current one. It goes nowhere until rules and listeners are in place. */
async function takeNew(command: Opener, create: () => Promise<chrome.tabs.Tab | undefined>): Promise<Tab> {
  const { session, overdue } = command;
  const full = sessionIsFull(session);
  if (full) throw full;
  command.overdue = new Failure(
    "busy",
    `all ${BROWSER_TABS} task tabs of this browser stayed in use until the deadline`,
    "close a tab, or try again",
  );
  await slots.take(command.finished);
  command.overdue = overdue;
  const created = await create().catch((error) => {
    slots.free();
    throw error;
  });
  if (created?.id === undefined || session.closed || session.stopped) slots.free();
  if (created?.id === undefined) throw new Failure("browser_error", "the browser opened no tab");
  if (session.closed || session.stopped) {
    await chrome.tabs.remove(created.id);
    throw session.stopped ? stoppedByPerson() : new Failure("no_tab", "the session was closed");
  }
  const tab = hold(session, { ...asFound(created), borrowed: false, fresh: true });
  session.update({ currentTabId: tab.id });
  void chrome.tabs.update(tab.id, { autoDiscardable: false }).catch(ignoreRefusal);
  await Promise.all([rulesInForce(), tab.driver.attach().catch(ignoreUnreachable), blankLoaded(tab)]);
  return tab;
}

/** A navigation that overtakes the blank page's own is lost, or mistaken for it. */
export async function blankLoaded(tab: Tab): Promise<void> {
  const loaded = Promise.withResolvers<void>();
  const listener = (tabId: number, { status }: { status?: string }): void =>
    void (tabId === tab.id && status === "complete" && loaded.resolve());
  chrome.tabs.onUpdated.addListener(listener);
  try {
    if ((await chrome.tabs.get(tab.id)).status !== "complete") await atMost(2000, loaded.promise);
  } finally {
    chrome.tabs.onUpdated.removeListener(listener);
  }
}

export async function openTab(command: Opener): Promise<Tab> {
  const { session } = command;
  const tab = await takeNew(command, async () => {
    const { groupId } = session.state;
    const windowId =
      (groupId === undefined ? undefined : await chrome.tabGroups.get(groupId).catch(ignoreUnreachable))?.windowId ??
      (await ordinaryWindow());
    if (windowId !== undefined) return chrome.tabs.create({ url: "about:blank", active: false, windowId });
    return (await chrome.windows.create({ url: "about:blank", focused: false }))?.tabs?.[0];
  });
  await joinGroup(tab);
  return tab;
}

/** Windows that a session opened for itself, where another session's tabs do not belong. */
export const sessionWindows = new Set<number>();

export function openWindow(command: Command, options: chrome.windows.CreateData): Promise<Tab> {
  return takeNew(command, async () => {
    const { id = -1, tabs } = (await chrome.windows.create({ ...options, url: "about:blank" })) ?? {};
    sessionWindows.add(id);
    // A size on the browser's command line outranks the one given at creation.
    const { width, height } = options;
    if (width ?? height) await chrome.windows.update(id, { width, height });
    return tabs?.[0];
  });
}

/** A window with the person's sign-ins: not a private one, a popup or a session's own. */
async function ordinaryWindow(): Promise<number | undefined> {
  const [latest, all] = await Promise.all([
    chrome.windows.getLastFocused().catch(ignoreUnreachable),
    chrome.windows.getAll(),
  ]);
  return [latest, ...all].find(
    (window) => window?.type === "normal" && !window.incognito && !sessionWindows.has(window.id ?? -1),
  )?.id;
}

/** Grouping is tidiness: a window that cannot have groups is no reason to fail. */
export async function joinGroup({ id, session }: Tab, collapse = false): Promise<void> {
  const join = async (): Promise<void> => {
    const { windowId, active } = await chrome.tabs.get(id);
    const { state } = session;
    const group =
      state.groupId === undefined ? undefined : await chrome.tabGroups.get(state.groupId).catch(ignoreUnreachable);
    if (group && group.windowId !== windowId) return;
    const place = group ? { groupId: group.id } : { createProperties: { windowId } };
    const groupId = await chrome.tabs.group({ tabIds: [id], ...place });
    session.update({ groupId });
    const title = state.groupTitle ?? session.label;
    await chrome.tabGroups.update(groupId, { title, collapsed: collapse || (group?.collapsed ?? !active) });
  };
  if (settings.groupTabs) await join().catch(ignoreRefusal);
}

export async function retitleGroup(session: Session, title: string): Promise<void> {
  const { state } = session;
  session.update({ groupTitle: title });
  if (state.groupId !== undefined) await chrome.tabGroups.update(state.groupId, { title }).catch(ignoreRefusal);
}

/** Chrome saves a group that is closed with tabs in it, and no API deletes a saved one. */
async function leaveGroup(tab: Tab): Promise<void> {
  if (!tab.borrowed) await chrome.tabs.ungroup(tab.id).catch(ignoreRefusal);
}

export async function releaseTab(tab: Tab, why?: Failure): Promise<void> {
  await Promise.all([leaveGroup(tab), letGo(tab, why)]);
}

/** A page that neither closes nor asks in this time is busy, or has a prompt that the extension cannot see. */
const CLOSE_MS = 3000;

/** Closes a task tab. Returns false if the page asked to stay, and `insists` did not overrule it. */
export async function closeTab(tab: Tab, insists: (tab: Tab) => boolean): Promise<boolean | typeof NO_ANSWER> {
  if (tab.dialog) await tab.driver.dialogs.answer({ accept: false }).catch(ignoreUnreachable);
  await leaveGroup(tab);
  const insist = insists(tab);
  const events = tab.watch({ accept: insist });
  const objects = !insist && (await tab.driver.dialogs.asksToStay?.());
  const removed = objects ? false : chrome.tabs.remove(tab.id).then(() => true, ignoreRefusal);
  const refused = tab
    .until(() => !insist && events.dialog?.type === "beforeunload", CLOSE_MS)
    .then(
      (asked) => (asked ? false : NO_ANSWER),
      (error) => ignoreUnreachable(error) ?? true,
    );
  const closed =
    (await Promise.race([removed, refused])) ?? (await chrome.tabs.get(tab.id).catch(ignoreUnreachable)) === undefined;
  tab.unwatch(events);
  await (closed === true ? letGo(tab) : joinGroup(tab));
  return closed;
}

/** With its current tab given up, a session goes on in its latest task tab. It never drifts into a borrowed one. */
export function fallBack(session: Session): void {
  session.update({
    currentTabId: (session.current ?? [...session.tabs.values()].findLast((tab) => !tab.borrowed))?.id,
  });
}
