// Navigating in Firefox, and how its reports of that have to be read.

import type { Navigation } from "../background/tab/driver.ts";
import type { Tab } from "../background/tab/tab.ts";
import { browser } from "./browser.ts";

export function firefoxNavigation(tab: Tab): Navigation {
  return {
    go: async (url, first) => void (await browser.tabs.update(tab.id, { url, loadReplace: first })),

    async traverse(step) {
      await (step < 0 ? browser.tabs.goBack(tab.id) : browser.tabs.goForward(tab.id));
      return undefined;
    },

    // By name for a request, and by number for a navigation. It is also how a move to another process shows.
    wasAborted: (error) => /ABORTED|2152398850/.test(error),

    // The blank page of a woken tab is reported late, when the first real navigation is under way.
    isPlaceholder: (url) => tab.location.isDiscarded && url === "about:blank",

    // The viewer of a PDF counts as loading for as long as it waits for a password.
    isSwappingPages: async () =>
      !/pdf/i.test(tab.location.request?.contentType ?? "") && (await browser.tabs.get(tab.id)).status === "loading",

    // A redirect loop leaves no error, only its last status.
    errorPageCause({ status = 0, navigationError, failure }) {
      if (status >= 400) return undefined;
      return navigationError ?? (status >= 300 ? (failure ?? "it redirects in a loop") : undefined);
    },
  };
}
