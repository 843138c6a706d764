// A session's request that the person take over a tab. It is answered in the extension's own window, which no page
// can draw over or click.

import { ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import { atMost } from "../../shared/time.ts";
import { allSessions } from "../sessions/registry.ts";
import type { Handoff, Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";
import { showTab } from "./activity.ts";
import { show } from "./foreground.ts";

const SIZE = { width: 400, height: 280 };
const MARGIN = 24;
const ENGINE_MS = 500;

export async function beginHandoff(tab: Tab, message: string): Promise<void> {
  const { session } = tab;
  const handoff: Handoff = { tabId: tab.id, message, status: "waiting" };
  session.update({ handoff });
  // The engine has to see a password field before the person reveals it.
  await Promise.all([show(tab), atMost(ENGINE_MS, tab.frames.main().catch(ignoreUnreachable))]);
  tab.attention.used();
  showTab(tab.id);
  const { left = 0, top = 0, width = 0 } = await chrome.windows.get((await chrome.tabs.get(tab.id)).windowId);
  const url = `${chrome.runtime.getURL("handoff.html")}?${new URLSearchParams({ session: session.state.name })}`;
  const corner = { left: Math.max(0, left + width - SIZE.width - MARGIN), top: Math.max(0, top) + 4 * MARGIN };
  const open = (place?: object): Promise<chrome.windows.Window | undefined> =>
    chrome.windows.create({ url, type: "popup", ...SIZE, ...place });
  // Chrome refuses a place that is mostly off the screen.
  const windowId = (await open(corner).catch((error) => ignoreRefusal(error) ?? open()))?.id ?? -1;
  // While the window was opening, the person may have answered or closed it.
  if (session.state.handoff !== handoff) return chrome.windows.remove(windowId).catch(ignoreRefusal);
  session.update({ handoff: { ...handoff, windowId } });
  await chrome.windows.get(windowId).catch((error) => ignoreUnreachable(error) ?? cancelHandoffIn(windowId));
  // A size on the browser's command line outranks the one given at creation.
  await chrome.windows.update(windowId, SIZE).catch(ignoreRefusal);
}

export async function endHandoff(session: Session, status: "done" | "cancelled"): Promise<void> {
  const { handoff } = session.state;
  if (handoff?.status !== "waiting") return;
  session.update({ handoff: { ...handoff, status } });
  session.tabs.get(handoff.tabId)?.changed();
  showTab(handoff.tabId);
  if (handoff.windowId !== undefined) await chrome.windows.remove(handoff.windowId).catch(ignoreRefusal);
}

export function cancelHandoffIn(windowId: number): void {
  for (const session of allSessions())
    if (session.state.handoff?.windowId === windowId) void endHandoff(session, "cancelled");
}
