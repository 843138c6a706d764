// A session's request that the person take over a tab. Meanwhile the tab is theirs: no preset or site limit applies.

import { ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { atMost } from "../../shared/time.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { allSessions } from "../sessions/registry.ts";
import type { Handoff, Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";
import { showTab } from "./activity.ts";
import { show } from "./foreground.ts";
import { openCornerWindow } from "./windows.ts";

const ENGINE_MS = 500;

/** Takes the place of any earlier handoff of the session, whose answer then counts for nothing. */
export async function beginHandoff(tab: Tab, message: string): Promise<void> {
  const { session } = tab;
  await endHandoff(session, "cancelled");
  const handoff: Handoff = { id: crypto.randomUUID(), tabId: tab.id, message, status: "waiting" };
  session.update({ handoff });
  // The engine has to see a password field before the person reveals it.
  const prepared = Promise.all([tab.frames.main().catch(ignoreUnreachable), tab.filter.configure()]);
  await Promise.all([show(tab), rulesInForce(), atMost(ENGINE_MS, prepared)]);
  tab.attention.used();
  showTab(tab.id);
  const page = `handoff.html?${new URLSearchParams({ session: session.state.name, id: handoff.id })}`;
  const around = chrome.tabs.get(tab.id).then((found) => chrome.windows.get(found.windowId));
  const windowId = (await openCornerWindow(chrome.runtime.getURL(page), around, true))?.id ?? -1;
  // While the window was opening, the person may have answered or closed it.
  if (session.state.handoff !== handoff) return chrome.windows.remove(windowId).catch(ignoreRefusal);
  session.update({ handoff: { ...handoff, windowId } });
  await chrome.windows.get(windowId).catch((error) => ignoreUnreachable(error) ?? cancelHandoffIn(windowId));
}

export async function endHandoff(session: Session, status: "done" | "cancelled"): Promise<void> {
  const { handoff } = session.state;
  if (handoff?.status !== "waiting") return;
  session.update({ handoff: { ...handoff, status } });
  const tab = session.tabs.get(handoff.tabId);
  tab?.logs.resume();
  showTab(handoff.tabId);
  // The person may have left the tab on a site that the session has not been granted.
  if (session.access.isLimited) tab?.frames.recheck();
  tab?.filter.configure().catch(logFault);
  tab?.changed();
  if (handoff.windowId !== undefined) await chrome.windows.remove(handoff.windowId).catch(ignoreRefusal);
}

export function answerHandoff(id: string, status: "done" | "cancelled"): Promise<void> | undefined {
  const session = allSessions().find(({ state }) => state.handoff?.id === id);
  return session && endHandoff(session, status);
}

export function cancelHandoffIn(windowId: number): void {
  for (const session of allSessions())
    if (session.state.handoff?.windowId === windowId) void endHandoff(session, "cancelled");
}
