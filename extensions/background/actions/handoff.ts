import { hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { sleep } from "../../shared/time.ts";
import type { Handlers } from "../command/command.ts";
import { whereIs } from "../command/navigation.ts";
import { requireWindow } from "../person/foreground.ts";
import { beginHandoff } from "../person/handoffs.ts";

/** Time to store the end of a handoff and look up where the tab is. */
const CLOSING_MS = 250;
const DIALOG_RECHECK_MS = 200;

export const handoffActions = {
  async handoff({ message, tabId }, command) {
    const { session } = command;
    requireWindow();
    // The same request again is about the handoff that is under way, or was answered between two calls.
    const { handoff } = session.state;
    const isRepeat = handoff?.message.trim() === message.trim() && (tabId ?? handoff.tabId) === handoff.tabId;
    if (!isRepeat) {
      const named = session.tabs.get(tabId ?? session.state.currentTabId ?? -1);
      await beginHandoff(named?.isHandedOff ? named : session.tab(tabId), message);
    }
    const tab = session.tabs.get(session.state.handoff?.tabId ?? -1);
    while (tab?.isHandedOff && command.timeToWait(CLOSING_MS) > 0) {
      command.requireWanted();
      await tab
        .until(() => !tab.isHandedOff, command.timeToWait(CLOSING_MS))
        .catch((error) => {
          // A dialog may be just what the person was called for.
          if (hasCode(error, "forbidden")) throw error;
          return sleep(Math.min(DIALOG_RECHECK_MS, command.deadline.left / 2));
        });
    }
    const status = session.state.handoff?.status ?? "cancelled";
    if (status === "waiting") return { status };
    command.requireWanted();
    session.update({ handoff: undefined });
    const url = tab && (await whereIs(tab).catch(ignoreUnreachable))?.url;
    return { status, url };
  },
} satisfies Partial<Handlers>;
