// Routes the browser's events to the tabs that sessions hold.

import { logFault } from "../shared/faults.ts";
import { adoptPopup, letThrough, openFromLink } from "./command/popups.ts";
import { forgetTab, showTab } from "./person/activity.ts";
import { noteActivation } from "./person/foreground.ts";
import { cancelHandoffIn } from "./person/handoffs.ts";
import { unmarkTab } from "./person/lending.ts";
import { forgetQuestionsOn } from "./person/questions.ts";
import { heldTab, heldTabs, letGo } from "./sessions/registry.ts";
import type { ActionEvents } from "./tab/action-events.ts";
import { MAIN_FRAME } from "./tab/engine-port.ts";
import { newTabWanted, type Tab } from "./tab/tab.ts";

interface Navigated {
  tabId: number;
  frameId: number;
  url: string;
}

/** An aborted navigation may yet begin again, give way to another, or become a download. */
const ABORTED_MS = 700;

/** Listeners must be added in the background's first turn; `ready` holds their work until the sessions are back. */
export function listenToTabs(ready: () => Promise<void>): void {
  const on =
    <Details extends Navigated>(handle: (tab: Tab, details: Details) => void) =>
    (details: Details): void => {
      const tab = heldTab(details.tabId);
      if (!tab) return;
      handle(tab, details);
      tab.changed();
    };
  const onSameDocument = on((tab, { frameId, url }) => {
    if (frameId !== MAIN_FRAME || tab.location.isDiscarded) return;
    tab.location.movedWithinDocument(url);
    tab.events?.movedWithinDocument();
  });
  const events = chrome.webNavigation;

  events.onBeforeNavigate.addListener(
    on((tab, { frameId, url }) => {
      if (frameId !== MAIN_FRAME) return;
      tab.location.navigationBegan();
      tab.events?.navigationBegan(url);
    }),
  );
  events.onCommitted.addListener(
    on((tab, { frameId, url }) => {
      if (frameId === MAIN_FRAME && isPlaceholder(tab, url)) return;
      tab.frames.replaced(frameId);
      tab.filter.hideIn(frameId, url);
      if (frameId !== MAIN_FRAME) return;
      tab.location.committed(url);
      tab.events?.navigationCommitted();
      showTab(tab.id);
    }),
  );
  events.onErrorOccurred.addListener(
    on<Navigated & { error: string }>((tab, { frameId, error }) => {
      if (frameId !== MAIN_FRAME) return;
      const { location } = tab;
      const { navigations } = location;
      const cause = tab.events?.isNavigationBegun ? tab.events : undefined;
      const end = (): void => {
        if (location.navigations !== navigations) return;
        location.navigationFailed();
        cause?.navigationFailed(error);
        tab.changed();
      };
      if (tab.driver.navigation.wasAborted(error)) setTimeout(end, ABORTED_MS);
      else end();
    }),
  );
  events.onHistoryStateUpdated.addListener(onSameDocument);
  events.onReferenceFragmentUpdated.addListener(onSameDocument);
  const adoptions = new Map<number, Promise<void>>();
  events.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
    const adoption = ready().then(() => adoptPopup(sourceTabId, tabId, url));
    adoptions.set(
      tabId,
      adoption.finally(() => adoptions.delete(tabId)),
    );
  });
  events.onErrorOccurred.addListener(async ({ tabId, frameId, url }) => {
    await adoptions.get(tabId);
    if (frameId === MAIN_FRAME && !heldTab(tabId)) await letThrough(tabId, url);
  });
  newTabWanted.listen((wanted) => void openFromLink(wanted).catch(logFault));

  chrome.tabs.onActivated.addListener(noteActivation);
  chrome.tabs.onUpdated.addListener((tabId, { discarded, status }) => {
    const tab = heldTab(tabId);
    if (tab && discarded) tab.location.discarded();
    // By now the page has its own icons, for the layer to cover.
    else if (tab && status === "complete") showTab(tabId);
  });
  chrome.windows.onRemoved.addListener((windowId) => ready().then(() => cancelHandoffIn(windowId)));
  chrome.tabs.onRemoved.addListener(async (tabId) => {
    const tab = heldTab(tabId);
    const opener = tab?.session.current === tab ? tab?.session.tabs.get(tab.openerId ?? -1) : undefined;
    opener?.session.update({ currentTabId: opener.id });
    if (tab) await letGo(tab);
    forgetTab(tabId);
    await ready();
    unmarkTab(tabId);
    forgetQuestionsOn(tabId);
  });
  chrome.downloads.onCreated.addListener((item) => {
    const all = [...heldTabs()].flatMap((tab) => tab.events ?? []);
    const claim = (events: ActionEvents): number => events.requests.claimTo(item) ?? Infinity;
    const [owner] = all.filter((events) => claim(events) < Infinity).sort((a, b) => claim(a) - claim(b));
    for (const events of all) events.downloadCreated(item, events === owner);
  });
}

/** The blank page of a new tab, and what an unloaded one holds, are not pages that the tab has gone to. */
function isPlaceholder({ location, driver }: Tab, url: string): boolean {
  if (driver.navigation.isPlaceholder?.(url)) return true;
  return location.isDiscarded ? !location.isNavigating : location.isFresh && url === "about:blank";
}
