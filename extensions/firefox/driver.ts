import { heldTab } from "../background/sessions/registry.ts";
import type { Driver, TabDriver } from "../background/tab/driver.ts";
import { DocumentGone, type Frame, type Remote } from "../background/tab/engine-port.ts";
import type { Outcome } from "../background/tab/script.ts";
import type { Tab } from "../background/tab/tab.ts";
import { Failure, hasCode, ignoreUnreachable, messageOf } from "../shared/failure.ts";
import { atMost } from "../shared/time.ts";
import { browser } from "./browser.ts";
import type { HookReport, PageReport } from "./channel.ts";
import type { FirefoxPage } from "./content/page.ts";
import { listenForCrashes } from "./crashes.ts";
import { download } from "./download.ts";
import { fileText } from "./files.ts";
import { firefoxFiltering } from "./filtering.ts";
import { firefoxNavigation } from "./navigation.ts";
import { watchRequests } from "./requests.ts";
import { resizeFor } from "./viewport.ts";
import { Wakefulness } from "./wakefulness.ts";

/** How often a call that has not returned is checked for being held up by a dialog. */
const DIALOG_PROBE_MS = 300;
/** A popup that has not shown by then was blocked. */
const POPUP_MS = 700;

const UNREAD_RULES =
  "in Firefox, a menu that only another site's style sheet opens on hover stays closed; click it, or navigate to the link that get html shows";

const NO_SCRIPTS = "Mozilla signs no add-on like omw that runs scripts, so this signed one cannot";

export function firefoxDriver(): Driver {
  // A document's console entries wait in the page until the engine is there to pass them on.
  browser.webNavigation.onDOMContentLoaded.addListener(({ tabId, frameId }) => {
    const tab = heldTab(tabId);
    if (tab?.logs.started.includes("console")) tab.frames.get(frameId).catch(ignoreUnreachable);
  });
  listenForCrashes();
  let hasAllWebsites = true;
  const checkAccess = async (): Promise<void> => {
    hasAllWebsites = await browser.permissions.contains({ origins: ["<all_urls>"] });
  };
  browser.permissions.onAdded.addListener(checkAccess);
  browser.permissions.onRemoved.addListener(checkAccess);
  void checkAccess();
  return {
    family: "firefox",
    version: async () => (await browser.runtime.getBrowserInfo()).version,
    // The namespace exists exactly while its permission is granted.
    grantsScripts: () => browser.userScripts !== undefined,
    lacksScripts: browser.runtime.getManifest().optional_permissions?.includes("userScripts") ? undefined : NO_SCRIPTS,
    // An engine that is already in a page would go on working without the permission.
    grantsPages: () => hasAllWebsites,
    offersRawCDP: false,
    defaults: {},
    forgetsIcons: true,
    // Firefox gives every new window the keyboard, even one that starts out minimized.
    openUnfocused: (url) => chrome.tabs.create({ url, active: false }),
    drive,
    cookieScope: { firstPartyDomain: null },
    download,
  };
}

function pageOf(frame: Frame): Remote<FirefoxPage> {
  return frame.addition<FirefoxPage>("driver");
}

/** Fails, where it would hang, if the call makes the page open a dialog that the hooks did not catch. */
async function unlessBlocked<T>(frame: Frame, call: Promise<T>): Promise<T> {
  const blocked = Promise.withResolvers<never>();
  const probe = setInterval(
    () => frame.page.document.frameName().catch((error) => hasCode(error, "dialog_open") && blocked.reject(error)),
    DIALOG_PROBE_MS,
  );
  return Promise.race([call, blocked.promise]).finally(() => clearInterval(probe));
}

function drive(tab: Tab): TabDriver {
  const requests = watchRequests(tab);
  const filtering = firefoxFiltering(tab);
  const wakefulness = new Wakefulness(tab);
  return {
    attach: async () => {},
    wake: async () => wakefulness.wake(),
    async release() {
      wakefulness.sleep();
      requests.stop();
      await filtering.intercept(false, []);
    },
    filtering,
    input: {
      trusted: false,
      ready: async () => wakefulness.wake(),
      mouse: ({ frame, local }, steps) => unlessBlocked(frame, pageOf(frame).mouse(local, steps)),
      hoverLimit: async (frame) => ((await pageOf(frame).hasUnreadRules()) ? UNREAD_RULES : undefined),
      cancelDrag: (frame) => pageOf(frame).cancelDrag(),
      keys: (frame, steps) => unlessBlocked(frame, pageOf(frame).keys(steps)),
      insertText: (frame, text) => unlessBlocked(frame, pageOf(frame).insertText(text)),
    },
    navigation: firefoxNavigation(tab),
    capture: {
      async picture({ area, scale, format, quality }) {
        // Firefox multiplies the scale by the person's zoom level.
        const zoom = await browser.tabs.getZoom(tab.id);
        const url = await browser.tabs.captureTab(tab.id, { format, quality, rect: area, scale: scale / zoom });
        return url.slice(url.indexOf(",") + 1);
      },
    },
    scripts: {
      heldByNavigation: false,
      run: (script, where) =>
        "frame" in where
          ? unlessBlocked(where.frame, runScript(tab, where.frame.id, script, where.frame))
          : runScript(tab, 0, script),
    },
    dialogs: {
      answer: async () => {},
      async asksToStay() {
        const asked = Promise.all(
          tab.frames.connected.map((frame) => pageOf(frame).asksToStay().catch(ignoreUnreachable)),
        );
        return (await atMost(DIALOG_PROBE_MS, asked))?.includes(true) === true;
      },
      expect: (frame, answer) => void pageOf(frame).expect(answer).catch(ignoreUnreachable),
    },
    logging: {
      async update() {
        if (!(await browser.permissions.contains({ origins: ["<all_urls>"] }))) {
          throw new Failure("restricted_tab", "a log needs access to all websites", "ask the person to turn that on");
        }
        requests.keepBodies(tab.logs.started.includes("network"));
      },
      body: async (requestId) => tab.logs.network?.exchanges.get(requestId)?.body,
    },
    fileText: (url) => fileText(tab, url),
    emulate: (device) => resizeFor(tab, device),
    hear(message) {
      const report = message as PageReport;
      if ("finished" in report) requests.served.finished(report.finished.url, report.finished);
      else hear(tab, report);
    },
  };
}

interface ScriptRunner {
  execute(injection: object): Promise<{ result?: Outcome; error?: unknown }[]>;
}

async function runScript(tab: Tab, frameId: number, code: string, frame?: Frame): Promise<Outcome> {
  const injection = {
    target: { tabId: tab.id, frameIds: [frameId] },
    js: [{ code }],
    world: "MAIN",
    injectImmediately: true,
  };
  const running = (browser.userScripts as unknown as ScriptRunner).execute(injection).catch((error) => {
    // The last is what the end of the page's process gives.
    throw /destroyed|unloaded|removed|unexpected error/i.test(messageOf(error))
      ? new DocumentGone()
      : new Failure("restricted_tab", messageOf(error), "navigate to a web page");
  });
  const [outcome] = await running;
  if (outcome?.result) return outcome.result;
  if (!outcome?.error || frame?.gone) throw new DocumentGone();
  throw new Failure("evaluation_failed", `the script did not run: ${JSON.stringify(outcome.error)}`, "fix the code");
}

function hear(tab: Tab, report: HookReport): void {
  const { events } = tab;
  if (!events) return;
  if ("dialog" in report)
    events.dialogOpened({ type: String(report.dialog.type), message: String(report.dialog.message) });
  else {
    const { url, isBlocked } = report.popup;
    if (isBlocked) events.popupBlocked(url);
    else events.popupExpected();
    if (isBlocked === undefined)
      setTimeout(() => events.popup || events.isPopupComing || events.popupBlocked(url), POPUP_MS);
  }
}
