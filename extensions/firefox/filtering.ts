import type { WebRequest } from "webextension-polyfill";
import type { Filtering } from "../background/tab/driver.ts";
import type { ResourceType } from "../background/tab/lists.ts";
import type { Tab } from "../background/tab/tab.ts";
import { isWebUrl } from "../shared/urls.ts";
import { browser } from "./browser.ts";
import { answer, stopForWorker } from "./routing.ts";

const TYPES: Partial<Record<string, ResourceType>> = {
  main_frame: "main_frame",
  sub_frame: "sub_frame",
  stylesheet: "stylesheet",
  script: "script",
  image: "image",
  imageset: "image",
  font: "font",
  media: "media",
  xmlhttprequest: "xmlhttprequest",
  ping: "ping",
  beacon: "ping",
};

export function firefoxFiltering(tab: Tab): Filtering {
  const decide = ({
    url,
    type,
    documentUrl = "",
    frameAncestors = [],
  }: WebRequest.OnBeforeRequestDetailsType & { frameAncestors?: { url: string }[] }): WebRequest.BlockingResponse => {
    // A blank frame belongs to the document around it.
    const source = [documentUrl, ...frameAncestors.map((frame) => frame.url)].find(isWebUrl) ?? tab.url;
    return {
      cancel: tab.filter.blocks({ url, type: TYPES[type] ?? "other", sourceUrl: type === "main_frame" ? url : source }),
    };
  };
  const hear = (details: WebRequest.OnBeforeRequestDetailsType): WebRequest.BlockingResponseOrPromiseOrVoid => {
    const route = tab.filter.routeFor(details);
    return route ? answer(tab, route, details) : decide(details);
  };
  const fromWorker = (details: WebRequest.OnBeforeRequestDetailsType): WebRequest.BlockingResponse =>
    stopForWorker(tab, details);
  const { onBeforeRequest } = browser.webRequest;
  return {
    async intercept(all, routes) {
      const urls = ["http://*/*", "https://*/*"];
      if (!routes.length) onBeforeRequest.removeListener(fromWorker);
      else if (!onBeforeRequest.hasListener(fromWorker))
        onBeforeRequest.addListener(fromWorker, { tabId: browser.tabs.TAB_ID_NONE, urls }, ["blocking"]);
      if (!all && !routes.length) return onBeforeRequest.removeListener(hear);
      if (!onBeforeRequest.hasListener(hear)) onBeforeRequest.addListener(hear, { tabId: tab.id, urls }, ["blocking"]);
      // Also a round trip, after which the listener is in force.
      if (!(await browser.permissions.contains({ origins: ["<all_urls>"] })))
        throw new Error("access to all websites is off");
    },
  };
}
