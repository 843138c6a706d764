import { hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { atMost } from "../../shared/time.ts";
import { InputAction } from "../command/act.ts";
import type { Handlers } from "../command/command.ts";
import type { Tab } from "../tab/tab.ts";

const PROBE_MS = 500;

/** Throws `dialog_open` for a dialog that the browser shows and tells the extension nothing about. */
async function requireNoHiddenDialog(tab: Tab): Promise<void> {
  await atMost(
    PROBE_MS,
    tab.frames.main().then(({ page }) => page.document.info()),
  ).catch((error) => {
    if (hasCode(error, "dialog_open")) throw error;
    ignoreUnreachable(error);
  });
}

export const dialogActions = {
  async dialog({ accept = false, promptText, tabId }, command) {
    const tab = command.session.tab(tabId);
    command.session.access.require(tab.url);
    const { dialog } = tab;
    if (!dialog) {
      await requireNoHiddenDialog(tab);
      return { dialog: null };
    }
    const action = new InputAction(command, tab, { observe: true });
    try {
      command.dispatch();
      tab.dialogClosed();
      await tab.driver.dialogs.answer({ accept, promptText });
      if (accept && dialog.type === "beforeunload") action.events.navigationRequested();
      await action.enter(await tab.frames.main());
      const { trusted: _, ...effects } = await action.effects();
      return { ...effects, dialog };
    } catch (error) {
      void action.leave(false);
      // The answer was given; what followed it is another dialog, or a page that is gone.
      if (hasCode(error, "dialog_open", "frame_unavailable", "restricted_tab", "tab_missing"))
        return { dialog, next: tab.dialog };
      throw error;
    }
  },

  async dialog_status({ tabId }, { session }) {
    const tab = session.tab(tabId);
    if (tab.dialog) return { dialog: tab.dialog };
    return requireNoHiddenDialog(tab).then(
      () => ({ dialog: null }),
      (error) => ignoreUnreachable(error) ?? { dialog: tab.dialog ?? { type: "unknown", message: "" } },
    );
  },
} satisfies Partial<Handlers>;
