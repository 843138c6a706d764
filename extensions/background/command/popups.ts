// Tabs that a session's pages open join the session, and give the focus back.

import type { NewTab } from "../../page/input/new-tabs.ts";
import { ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import { allows } from "../../shared/sites.ts";
import { activeBefore } from "../person/foreground.ts";
import { isWithdrawn, withdrawTab } from "../person/lending.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { allSessions, asFound, heldTab, hold } from "../sessions/registry.ts";
import { sessionIsFull, slots } from "../sessions/slots.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";
import { blankLoaded, joinGroup } from "./tab-strip.ts";

export async function adoptPopup(sourceTabId: number, tabId: number, url: string): Promise<void> {
  const source = heldTab(sourceTabId);
  if (isWithdrawn(sourceTabId)) withdrawTab(tabId);
  if (!source || heldTab(tabId) || source.isHandedOff) return;
  const { session, events } = source;
  if (!session.access.maySee(source.url)) return;
  const isActing = events !== undefined || session.clients.values().some((client) => client.isActingIn(source));
  events?.popupRequested(url);
  const [opener, opened] = await Promise.all(
    [sourceTabId, tabId].map((id) => chrome.tabs.get(id).catch(ignoreUnreachable)),
  );
  if (!opener || !opened || heldTab(tabId)) return;
  if (session.stopped) withdrawTab(tabId);
  if (session.stopped || session.closed) return;
  const before = activeBefore(tabId, opener.windowId);
  // With no action under way, a tab in front of the person opened it for them.
  if (!isActing && (source.borrowed || before === sourceTabId)) return;

  const mayJoin = session.access.mayLoad(url) && !sessionIsFull(session) && slots.tryTake();
  const start = {
    ...asFound(opened),
    borrowed: false,
    url,
    openerId: sourceTabId,
    fresh: !opened.url?.startsWith("http"),
  };
  const popup = mayJoin ? hold(session, start) : undefined;
  if (opened.windowId !== opener.windowId)
    await chrome.windows.update(opened.windowId, { focused: false }).catch(ignoreRefusal);
  else if (opened.active && before !== undefined)
    await chrome.tabs.update(before, { active: true }).catch(ignoreRefusal);
  if (!popup) {
    await chrome.tabs.remove(tabId).catch(ignoreRefusal);
    events?.popupRefused(url);
    return;
  }
  popup.attention.revertTo("none");
  await Promise.all([
    rulesInForce(),
    joinGroup(popup, source.attention.level === "none"),
    popup.driver.attach().catch(ignoreUnreachable),
  ]);
  events?.popupOpened(popup);
}

/** Opens a link's tab blank, so that the session's rules are in place before its first request. */
export async function openFromLink({ opener, url, referrer }: NewTab & { opener: Tab }): Promise<void> {
  const { events, session } = opener;
  if (!events || events.expectsPopup) return;
  if (!session.access.mayLoad(url)) return events.popupRefused(url);
  events.popupExpected();
  // In Firefox a tab belongs to a container.
  const { windowId, cookieStoreId }: chrome.tabs.Tab & { cookieStoreId?: string } = await chrome.tabs.get(opener.id);
  const place = { windowId, ...(cookieStoreId && { cookieStoreId }) };
  const { id = -1 } = await chrome.tabs.create({ url: "about:blank", active: false, ...place });
  await adoptPopup(opener.id, id, url);
  const opened = heldTab(id);
  if (!opened) return chrome.tabs.remove(id).catch(ignoreRefusal);
  await blankLoaded(opened);
  await opened.driver.navigation.go(url, true, referrer);
  // A browser closes a link's tab whose page turns out to be a download.
  const isSaved = (): boolean => events.downloadId !== undefined;
  await opener.until(() => isSaved() || opener.events !== events, ACTIVATION_MS);
  if (isSaved() && opened.location.isFresh) await chrome.tabs.remove(id).catch(ignoreRefusal);
}

/** Sends on a tab that a session's fence has stopped, and that has turned out to be the person's. */
export async function letThrough(tabId: number, url: string): Promise<void> {
  const fenced = allSessions().filter(
    ({ tabsBeforePopups, access }) => tabsBeforePopups?.includes(tabId) === false && !allows(access.listed, url),
  );
  if (!fenced.length) return;
  for (const session of fenced) session.expectPopups([...(session.tabsBeforePopups ?? []), tabId]);
  await rulesInForce();
  await chrome.tabs.update(tabId, { url }).catch(ignoreRefusal);
}

/** How long after input a browser lets the page open a popup, and a little more. */
const ACTIVATION_MS = 6000;
const fenceTimers = new WeakMap<Session, ReturnType<typeof setTimeout>>();

/** Call before and after input. Keeps the first request of a popup, which no tab's rules cover yet, within the allowed sites. */
export async function fencePopups(session: Session): Promise<void> {
  if (!session.access.listed) return;
  const lift = (): void => {
    if (session.tabs.values().some((tab) => tab.events)) void fencePopups(session);
    else session.expectPopups(undefined);
  };
  clearTimeout(fenceTimers.get(session));
  fenceTimers.set(session, setTimeout(lift, ACTIVATION_MS));
  session.expectPopups((await chrome.tabs.query({})).map(({ id = -1 }) => id));
  await rulesInForce();
}
