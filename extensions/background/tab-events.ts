// Routes the browser's events to the tabs that sessions hold.

import { allows } from "../shared/sites.ts";
import { adoptPopup } from "./command/popups.ts";
import { forgetTab, showTab } from "./person/activity.ts";
import { noteActivation } from "./person/foreground.ts";
import { cancelHandoffIn } from "./person/handoffs.ts";
import { commit, heldTab, heldTabs, letGo, remember } from "./sessions/registry.ts";
import { wasAborted } from "./tab/action-events.ts";
import { MAIN_FRAME } from "./tab/engine-port.ts";
import type { Tab } from "./tab/tab.ts";

interface Navigated {
  tabId: number;
  frameId: number;
  url: string;
}

/** Firefox aborts a navigation and begins it again when it moves to another process. */
const RESTART_MS = 700;

/** Listeners must be added in the background's first turn; `ready` holds their work until the sessions are back. */
export function listenToTabs(ready: Promise<void>): void {
  const on =
    <Details extends Navigated>(handle: (tab: Tab, details: Details) => void) =>
    (details: Details): void => {
      const tab = heldTab(details.tabId);
      if (!tab) return;
      handle(tab, details);
      tab.changed();
    };
  const onSameDocument = on((tab, { frameId, url }) => {
    if (frameId !== MAIN_FRAME || tab.discarded) return;
    Object.assign(tab, { url, navigating: false });
    if (tab.watch) tab.watch.sameDocument = true;
  });
  const events = chrome.webNavigation;

  events.onBeforeNavigate.addListener(
    on((tab, { frameId, url }) => {
      const { watch, session } = tab;
      if (frameId !== MAIN_FRAME) return;
      tab.navigating = true;
      tab.navigations++;
      if (!watch) return;
      watch.began = true;
      watch.navigationError = undefined;
      watch.urls.add(url);
      if (!allows(session.sites, url)) watch.refused = url;
    }),
  );
  events.onCommitted.addListener(
    on((tab, { frameId, url }) => {
      // Firefox reports the blank page of a new or woken tab late, when the first real navigation is under way.
      const isPlaceholder = tab.discarded
        ? !tab.navigating || url === "about:blank"
        : tab.fresh && url === "about:blank";
      if (frameId === MAIN_FRAME && isPlaceholder) return;
      tab.frames.replaced(frameId);
      tab.filter.hideIn(frameId, url);
      if (frameId !== MAIN_FRAME) return;
      Object.assign(tab, { url, fresh: false, discarded: false, crashed: false, navigating: false });
      tab.navigations++;
      if (tab.watch) tab.watch.committed = true;
      remember(tab.session);
      showTab(tab.id);
    }),
  );
  events.onErrorOccurred.addListener(
    on<Navigated & { error: string }>((tab, { frameId, error }) => {
      if (frameId !== MAIN_FRAME) return;
      const { watch, navigations } = tab;
      const began = watch?.began;
      const end = (): void => {
        if (tab.navigations !== navigations) return;
        tab.navigating = false;
        if (watch && began) watch.navigationError = error;
        tab.changed();
      };
      if (wasAborted(error)) setTimeout(end, RESTART_MS);
      else end();
    }),
  );
  events.onHistoryStateUpdated.addListener(onSameDocument);
  events.onReferenceFragmentUpdated.addListener(onSameDocument);
  events.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) =>
    ready.then(() => adoptPopup(sourceTabId, tabId, url)),
  );

  chrome.tabs.onActivated.addListener(noteActivation);
  chrome.tabs.onUpdated.addListener((tabId, { discarded, status }) => {
    const tab = heldTab(tabId);
    if (tab && discarded) tab.discarded = true;
    // By now the page has its own icons, for the layer to cover.
    else if (tab && status === "complete") showTab(tabId);
  });
  chrome.windows.onRemoved.addListener((windowId) => ready.then(() => cancelHandoffIn(windowId)));
  chrome.tabs.onRemoved.addListener(async (tabId) => {
    const tab = heldTab(tabId);
    if (tab) await letGo(tab).then(commit);
    forgetTab(tabId);
  });
  chrome.downloads.onCreated.addListener((item) => {
    for (const tab of heldTabs()) {
      const { watch } = tab;
      if (!watch) continue;
      if (watch.urls.has(item.url) || watch.urls.has(item.finalUrl)) watch.requestedDownload ??= item.id;
      else if (/^(blob|data):/.test(item.url)) watch.pageMadeDownload ??= item.id;
      tab.changed();
    }
  });
}
