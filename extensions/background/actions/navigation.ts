import type { Answering, NavigateResult } from "../../protocol.gen.ts";
import { Failure } from "../../shared/failure.ts";
import { joinNotes } from "../../shared/gaps.ts";
import { destination } from "../../shared/urls.ts";
import type { Command, Handlers } from "../command/command.ts";
import { followNavigation, whereIs } from "../command/navigation.ts";
import { briefOf } from "../command/outcome.ts";
import { openTab, openWindow, retitleGroup } from "../command/tab-strip.ts";
import type { Tab } from "../tab/tab.ts";
import { choosePreset } from "./presets.ts";
import { readingActions } from "./reading.ts";

async function visit(
  command: Command,
  tab: Tab,
  url: string,
  { dialog, snapshot }: Answering & { snapshot?: boolean },
): Promise<NavigateResult> {
  const fresh = tab.location.isFresh;
  if (fresh && url === "about:blank") return { ...(await whereIs(tab)), load: "load" };
  return followNavigation(command, tab, {
    dialog,
    needsEngine: snapshot,
    start: () => tab.driver.navigation.go(url, fresh),
  });
}

export const navigationActions = {
  async navigate(args, command) {
    const { session } = command;
    const url = destination(args.url);
    command.headFor(url);
    session.requireNoClient();
    await choosePreset(session, args);
    if (args.group_title) await retitleGroup(session, args.group_title);
    // A borrowed tab holds the person's work, so only naming it sends it elsewhere.
    const reusable =
      args.tabId !== undefined
        ? session.tab(args.tabId)
        : !session.current || session.current.borrowed || args.newTab
          ? undefined
          : session.tab();
    const tab = (args.newTab ? undefined : reusable) ?? (await openTab(command));
    tab.requireNoDialog();
    const arrived = await visit(command, tab, url, args);
    if (!args.snapshot || !arrived.load || tab.dialog) return arrived;
    const { interactive, pageSize } = args;
    const read = await readingActions.snapshot({ tabId: tab.id, interactive, pageSize, waitMs: 0 }, command);
    return { ...arrived, ...read, note: joinNotes(arrived.note, read.note) };
  },

  async history({ cmd, ...args }, command) {
    const tab = command.session.tab(args.tabId);
    tab.requireNoDialog();
    const { navigation } = tab.driver;
    const { access } = command.session;
    if (cmd === "list")
      return { entries: (await navigation.entries?.())?.map((entry) => ({ ...entry, ...tab.shown(entry) })) };
    if (cmd === "reload") access.require(tab.url);
    const missing = new Failure("history_missing", `the tab has no page to go ${cmd} to`, "navigate instead");
    const start = async (): Promise<unknown> => {
      if (cmd === "reload") return tab.location.hasCrashed ? navigation.go(tab.url, false) : chrome.tabs.reload(tab.id);
      const exists = await navigation.traverse(cmd === "back" ? -1 : 1);
      if (exists === false) throw missing;
      return exists ?? missing;
    };
    const { url, dialog, note, errors } = await followNavigation(command, tab, { ...args, start, needsEngine: true });
    const brief = dialog ? {} : await briefOf(command, tab, []);
    return { url, dialog, errors, ...brief, note: joinNotes(note, brief.note) };
  },

  async window_new({ url, focused = false, private: incognito = false, width, height }, command) {
    const address = destination(url);
    command.headFor(address);
    command.session.requireNoClient();
    if (incognito && !(await chrome.extension.isAllowedIncognitoAccess())) {
      const cause = "window_new with private needs the extension to be allowed in private windows";
      throw new Failure("unsupported", cause, "ask the person to allow that in the browser's extension settings");
    }
    const tab = await openWindow(command, { focused, incognito, width, height });
    await visit(command, tab, address, {});
    return { tabId: tab.id, windowId: (await chrome.tabs.get(tab.id)).windowId };
  },
} satisfies Partial<Handlers>;
