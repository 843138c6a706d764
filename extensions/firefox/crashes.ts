// Firefox has no event for a crash. It gives the tab a blank page that, unlike any other, loads without being committed.

import { heldTab } from "../background/sessions/registry.ts";
import { MAIN_FRAME } from "../background/tab/engine-port.ts";
import type { Tab } from "../background/tab/tab.ts";
import { isWebUrl } from "../shared/urls.ts";
import { browser } from "./browser.ts";

const BLANK = "about:blank";

export function listenForCrashes(): void {
  /** Tabs on their way to another page, which may move to a new process that starts out blank too. */
  const leaving = new WeakSet<Tab>();
  const on =
    (handle: (tab: Tab, url: string) => unknown) =>
    ({ tabId, frameId, url }: { tabId: number; frameId: number; url: string }): void => {
      const tab = heldTab(tabId);
      if (tab && frameId === MAIN_FRAME) handle(tab, url);
    };
  const events = browser.webNavigation;
  events.onBeforeNavigate.addListener(
    on((tab, url) => {
      if (url !== BLANK) leaving.add(tab);
      // This runs ahead of the shared listener, so `navigating` is still about the navigation before.
      else if (!tab.location.isNavigating) leaving.delete(tab);
    }),
  );
  events.onCompleted.addListener(
    on((tab, url) => {
      const hadPage = isWebUrl(tab.url) && !tab.location.isFresh && !tab.location.isDiscarded;
      if (url === BLANK && hadPage && !leaving.has(tab)) tab.crash();
    }),
  );
}
