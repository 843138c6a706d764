// Firefox keeps extensions out of its viewers for PDF and JSON, so the background fetches what they show.

import type { WebRequest } from "webextension-polyfill";
import type { Tab } from "../background/tab/tab.ts";
import { hasCode } from "../shared/failure.ts";
import { type FileText, fetchFile } from "../shared/file-text.ts";
import { browser } from "./browser.ts";

export const JSON_TYPE = /^application\/([\w.-]+\+)?json\b/i;

export async function fileText(tab: Tab, url: string): Promise<FileText | undefined> {
  const { request } = tab.location;
  // Of a tab that was borrowed, only the answer tells.
  if (request && !/pdf|octet-stream/i.test(request.contentType ?? "")) return undefined;
  const file = await fetchAs(tab, url).catch((error) =>
    request || !hasCode(error, "body_unavailable") ? Promise.reject(error) : undefined,
  );
  if (file && JSON_TYPE.test(file.type))
    return { lines: new TextDecoder().decode(file.bytes).trimEnd().split(/\r?\n/), gaps: [] };
  if (!file || !(request || /pdf/i.test(file.type))) return undefined;
  const worker = new Worker("pdf.js");
  return new Promise<FileText>((resolve, reject) => {
    // pdf.js says a word of its own as it starts in a worker.
    worker.onmessage = ({ data }: MessageEvent<FileText>) => ("lines" in data || "error" in data) && resolve(data);
    worker.onerror = ({ message }) => reject(new TypeError(message));
    worker.postMessage(file.bytes, [file.bytes.buffer]);
  }).finally(() => worker.terminate());
}

/** The background has the cookies of ordinary tabs. Those of a container or a private window are put in by hand. */
async function fetchAs(tab: Tab, url: string): ReturnType<typeof fetchFile> {
  const { cookieStoreId: storeId } = await browser.tabs.get(tab.id);
  if (storeId === "firefox-default") return fetchFile(url, "include");
  const cookies = await browser.cookies.getAll({ url, storeId, firstPartyDomain: null });
  const value = cookies.map((cookie) => `${cookie.name}=${cookie.value}`).join("; ");
  const addCookies = (request: WebRequest.OnBeforeSendHeadersDetailsType): WebRequest.BlockingResponse => {
    const isOurs = request.url === url && request.originUrl?.startsWith(browser.runtime.getURL(""));
    return isOurs ? { requestHeaders: [...(request.requestHeaders ?? []), { name: "Cookie", value }] } : {};
  };
  const { onBeforeSendHeaders } = browser.webRequest;
  onBeforeSendHeaders.addListener(addCookies, { tabId: browser.tabs.TAB_ID_NONE, urls: ["<all_urls>"] }, [
    "blocking",
    "requestHeaders",
  ]);
  return fetchFile(url, "omit").finally(() => onBeforeSendHeaders.removeListener(addCookies));
}
