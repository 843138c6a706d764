import { expectFocusGrab } from "../background/person/foreground.ts";
import { openCornerWindow } from "../background/person/windows.ts";
import type { Driver, TabDriver } from "../background/tab/driver.ts";
import type { Tab } from "../background/tab/tab.ts";
import { isWebUrl } from "../shared/urls.ts";
import { ChromeCapture } from "./capture.ts";
import { addCompanion } from "./companion.ts";
import { ChromeConsole } from "./console.ts";
import { type Debugger, debuggerOf, listenToDebugger } from "./debugger.ts";
import { download } from "./download.ts";
import { Emulation } from "./emulation.ts";
import { fileText } from "./files.ts";
import { ChromeFiltering } from "./filtering.ts";
import { ChromeInput } from "./input.ts";
import { ChromeNavigation } from "./navigation.ts";
import { ChromeNetwork } from "./network.ts";
import { rawAction } from "./raw/action.ts";
import { serveCDP } from "./raw/tunnel.ts";
import { ChromeScripts } from "./scripts.ts";
import { Wakefulness } from "./wakefulness.ts";

interface AgentData {
  getHighEntropyValues(hints: string[]): Promise<{ fullVersionList?: { brand: string; version: string }[] }>;
}

export function chromeDriver(): Driver {
  listenToDebugger();
  return {
    family: "chrome",
    async version() {
      const { userAgentData } = navigator as Navigator & { userAgentData: AgentData };
      const { fullVersionList } = await userAgentData.getHighEntropyValues(["fullVersionList"]);
      return fullVersionList?.find(({ brand }) => brand === "Chromium")?.version ?? "";
    },
    grantsScripts: () => true,
    offersRawCDP: true,
    // Chrome saves each group, and each icon that a tab shows, and no API deletes either.
    defaults: { groupTabs: false },
    forgetsIcons: false,
    openUnfocused: async (url) => (await openCornerWindow(url, chrome.windows.getLastFocused(), false))?.tabs?.[0],
    serveCDP,
    drive,
    cookieScope: {},
    download,
  };
}

function drive(tab: Tab): TabDriver {
  const cdp = debuggerOf(tab);
  const network = new ChromeNetwork(cdp, tab);
  const scripts = new ChromeScripts(cdp);
  const emulation = new Emulation(cdp, tab);
  const wakefulness = new Wakefulness(cdp, tab);
  const messages = new ChromeConsole(cdp, scripts, tab);
  reportPageEvents(cdp, tab, network);
  addCompanion(cdp, tab);
  cdp.onDetach(() => tab.logs.interrupted());
  return {
    attach: () => cdp.attach(),
    use: () => wakefulness.use(),
    wake: () => wakefulness.wake(),
    release: () => cdp.detach(),
    input: new ChromeInput(cdp, wakefulness),
    navigation: new ChromeNavigation(cdp, tab),
    capture: new ChromeCapture(cdp, wakefulness),
    scripts,
    dialogs: {
      answer: (answer) =>
        cdp.send("Page.handleJavaScriptDialog", {
          ...answer,
          promptText: answer.promptText ?? defaultPrompts.get(tab),
        }),
    },
    logging: {
      update: () => (messages.isOn ? scripts.enableRuntime() : cdp.attach()),
      hearsConsole: () => messages.isOn,
      flush: () => messages.catchUp(),
      body: (requestId) => network.body(requestId),
    },
    filtering: new ChromeFiltering(cdp, tab, (frameId) => network.isMainFrame(frameId)),
    fileText: (url) => fileText(tab, url),
    emulate: (device) => emulation.change(device),
    raw: rawAction(cdp, scripts, tab.borrowed),
  };
}

/** What the open prompt offers, which is its answer when it is accepted with no text. */
const defaultPrompts = new WeakMap<Tab, string | undefined>();

function reportPageEvents(cdp: Debugger, tab: Tab, network: ChromeNetwork): void {
  let giveFocusBack: (() => void) | undefined;
  cdp.onEverySession((session) => cdp.send("Page.enable", {}, session));
  cdp.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt, url }) => {
    defaultPrompts.set(tab, defaultPrompt);
    // Chrome brings a tab to the front for this one dialog.
    giveFocusBack = type === "beforeunload" ? expectFocusGrab(tab) : undefined;
    tab.dialogOpened({ type, message }, isWebUrl(url) ? url : undefined);
  });
  const closed = (): void => {
    tab.dialogClosed();
    giveFocusBack?.();
  };
  cdp.on("Page.javascriptDialogClosed", closed);
  cdp.onDetach(closed);
  cdp.on("Page.windowOpen", ({ userGesture, url }) =>
    userGesture ? tab.events?.popupExpected() : tab.events?.popupBlocked(url),
  );
  cdp.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
    if (disposition === "newTab" || disposition === "newWindow") tab.events?.popupExpected();
    else if (disposition === "currentTab" && network.isMainFrame(frameId) && url.startsWith("http"))
      tab.events?.navigationRequested();
  });
  cdp.on("Page.downloadWillBegin", ({ url }) => tab.events?.downloadExpected(url));
  cdp.on("Inspector.targetCrashed", (_, session) => {
    if (!session) tab.crash();
  });
}
