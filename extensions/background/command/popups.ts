// Tabs that a session's pages open join the session, and give the focus back.

import { allows } from "../../shared/sites.ts";
import { ignore } from "../../shared/time.ts";
import { activeBefore } from "../person/foreground.ts";
import { commit, heldTab, hold } from "../sessions/registry.ts";
import { sessionIsFull, slots } from "../sessions/slots.ts";
import type { Session } from "../tab/session.ts";
import { joinGroup } from "./tab-strip.ts";

export async function adoptPopup(sourceTabId: number, tabId: number, url: string): Promise<void> {
  const source = heldTab(sourceTabId);
  if (!source || heldTab(tabId)) return;
  const { session, watch } = source;
  const isActing = watch !== undefined || session.clients.values().some((client) => client.isActingIn(source));
  watch?.urls.add(url);
  const [opener, opened] = await Promise.all([sourceTabId, tabId].map((id) => chrome.tabs.get(id).catch(ignore)));
  if (!opener || !opened || heldTab(tabId)) return;
  const before = activeBefore(tabId, opener.windowId);
  // With no action under way, a tab in front of the person opened it for them.
  if (!isActing && (source.borrowed || before === sourceTabId)) return;

  const refused = !allows(session.sites, url);
  const popup = refused || sessionIsFull(session) || !slots.tryTake() ? undefined : hold(session, opened, false);
  if (popup) Object.assign(popup, { url, openerId: sourceTabId, fresh: !opened.url?.startsWith("http") });
  if (opened.windowId !== opener.windowId)
    await chrome.windows.update(opened.windowId, { focused: false }).catch(ignore);
  else if (opened.active && before !== undefined) await chrome.tabs.update(before, { active: true }).catch(ignore);
  if (popup) {
    popup.attention = "none";
    await Promise.all([commit(), joinGroup(popup, source.attention === "none"), popup.driver.attach().catch(ignore)]);
  } else await chrome.tabs.remove(tabId).catch(ignore);
  if (watch) Object.assign(watch, { popup, popupBlocked: !popup, refused: refused ? url : watch.refused });
  source.changed();
}

/** How long after input a browser lets the page open a popup, and a little more. */
const ACTIVATION_MS = 6000;

/** Call before and after input. Keeps the first request of a popup, which no tab's rules cover yet, within the allowed sites. */
export async function fencePopups(session: Session): Promise<void> {
  if (!session.sites) return;
  clearTimeout(session.mayOpenPopups);
  session.mayOpenPopups = setTimeout(() => {
    if (session.tabs.values().some((tab) => tab.watch)) return void fencePopups(session);
    session.mayOpenPopups = undefined;
    void commit();
  }, ACTIVATION_MS);
  await commit();
}
