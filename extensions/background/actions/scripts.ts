import { Failure, hasCode } from "../../shared/failure.ts";
import type { Handlers } from "../command/command.ts";
import { answerFor } from "../command/navigation.ts";
import { retryOnNavigation } from "../command/targets.ts";
import { DocumentGone, type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import { type Outcome, outcomeOf, scriptFor } from "../tab/script.ts";
import type { Tab } from "../tab/tab.ts";

/** Enough to say that the script was not sent. */
const REFUSAL_MS = 100;

/** The selected frame; nothing for a blank tab, where scripts may run although the engine cannot. */
function scriptFrame(tab: Tab): Promise<Frame | undefined> {
  return tab.frames.current().catch((error) => {
    if (hasCode(error, "restricted_tab") && tab.url === "about:blank") return undefined;
    throw error;
  });
}

export async function runScript(tab: Tab, script: string, contextId?: number): Promise<Outcome> {
  const frame = await scriptFrame(tab);
  const where = contextId !== undefined ? { contextId } : frame ? { frame } : { frameId: MAIN_FRAME };
  return tab.interruptible(tab.driver.scripts.run(script, where));
}

export const scriptActions = {
  async evaluate({ code, contextId, ...args }, command) {
    const tab = command.tab(args);
    const script = scriptFor(code);
    if (
      tab.driver.scripts.heldByNavigation &&
      !(await tab.until(() => !tab.location.isNavigating, command.timeToWait(REFUSAL_MS)))
    ) {
      throw new Failure(
        "command_not_sent",
        "the tab is still waiting for its next page",
        "wait for that, or navigate elsewhere",
      );
    }
    const [frame] = await Promise.all([
      retryOnNavigation(command, tab, () => scriptFrame(tab)),
      tab.interruptible(tab.driver.wake()),
    ]);
    const events = tab.watch(answerFor(args));
    if (frame) tab.driver.dialogs.expect?.(frame, events.answer ?? { accept: false });
    try {
      command.dispatch();
      return { ...outcomeOf(await runScript(tab, script, contextId)), dialog: events.dialog };
    } catch (error) {
      if (tab.dialog && hasCode(error, "dialog_open")) return { type: "undefined", dialog: tab.dialog };
      if (error instanceof DocumentGone || hasCode(error, "debugger_unavailable")) {
        throw new Failure(
          "outcome_unknown",
          `the script was sent, but ${error.message}`,
          "look at the page before trying again",
        );
      }
      throw error;
    } finally {
      tab.unwatch(events);
      if (frame) tab.driver.dialogs.expect?.(frame, undefined);
    }
  },

  async storage(args, command) {
    const tab = command.tab(args);
    const frame = await retryOnNavigation(command, tab, () => tab.frames.current());
    command.dispatch();
    return frame.page.document.storage(args);
  },
} satisfies Partial<Handlers>;
