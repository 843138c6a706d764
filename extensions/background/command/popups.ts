// Tabs that a session's pages open join the session, and give the focus back.

import { ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import { allows } from "../../shared/sites.ts";
import { activeBefore } from "../person/foreground.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { asFound, heldTab, hold } from "../sessions/registry.ts";
import { sessionIsFull, slots } from "../sessions/slots.ts";
import type { Session } from "../tab/session.ts";
import { joinGroup } from "./tab-strip.ts";

export async function adoptPopup(sourceTabId: number, tabId: number, url: string): Promise<void> {
  const source = heldTab(sourceTabId);
  if (!source || heldTab(tabId)) return;
  const { session, events } = source;
  const isActing = events !== undefined || session.clients.values().some((client) => client.isActingIn(source));
  events?.popupRequested(url);
  const [opener, opened] = await Promise.all(
    [sourceTabId, tabId].map((id) => chrome.tabs.get(id).catch(ignoreUnreachable)),
  );
  if (!opener || !opened || heldTab(tabId)) return;
  const before = activeBefore(tabId, opener.windowId);
  // With no action under way, a tab in front of the person opened it for them.
  if (!isActing && (source.borrowed || before === sourceTabId)) return;

  const mayJoin = allows(session.sites, url) && !sessionIsFull(session) && slots.tryTake();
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

/** How long after input a browser lets the page open a popup, and a little more. */
const ACTIVATION_MS = 6000;
const fenceTimers = new WeakMap<Session, ReturnType<typeof setTimeout>>();

/** Call before and after input. Keeps the first request of a popup, which no tab's rules cover yet, within the allowed sites. */
export async function fencePopups(session: Session): Promise<void> {
  if (!session.sites) return;
  const lift = (): void => {
    if (session.tabs.values().some((tab) => tab.events)) void fencePopups(session);
    else session.expectPopups(undefined);
  };
  clearTimeout(fenceTimers.get(session));
  fenceTimers.set(session, setTimeout(lift, ACTIVATION_MS));
  session.expectPopups((await chrome.tabs.query({})).map(({ id = -1 }) => id));
  await rulesInForce();
}
