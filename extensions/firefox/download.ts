import type { WebRequest } from "webextension-polyfill";
import type { Driver, Transfer } from "../background/tab/driver.ts";
import { atMost } from "../shared/time.ts";
import { browser } from "./browser.ts";

export const download: Driver["download"] = async (options, tab, admit) => {
  const seen: Pick<Transfer, "disposition" | "refusal"> = {};
  const [address] = options.url.split("#");
  let ours: string | undefined;
  const began = async ({
    requestId,
    url,
  }: WebRequest.OnBeforeRequestDetailsType): Promise<WebRequest.BlockingResponse> => {
    if (url.split("#")[0] === address) ours ??= requestId;
    if (requestId !== ours) return {};
    seen.refusal = await admit?.(url).catch((error: unknown) => error);
    return { cancel: seen.refusal !== undefined };
  };
  const answered = ({ requestId, responseHeaders }: WebRequest.OnHeadersReceivedDetailsType): void => {
    if (requestId === ours)
      seen.disposition = responseHeaders?.find(({ name }) => /^content-disposition$/i.test(name))?.value;
  };
  const { onBeforeRequest, onHeadersReceived } = browser.webRequest;
  const filter = { tabId: browser.tabs.TAB_ID_NONE, urls: ["http://*/*", "https://*/*"] };
  onBeforeRequest.addListener(began, filter, ["blocking"]);
  // Unless it blocks, a listener may hear of the headers only after a short download is over.
  onHeadersReceived.addListener(answered, filter, ["blocking", "responseHeaders"]);
  const end = (): void => {
    onBeforeRequest.removeListener(began);
    onHeadersReceived.removeListener(answered);
  };
  try {
    const { incognito, cookieStoreId } = (tab ?? {}) as { incognito?: boolean; cookieStoreId?: string };
    const { url, filename } = options;
    const id = await browser.downloads.download({
      url,
      filename,
      saveAs: false,
      conflictAction: "uniquify",
      incognito,
      cookieStoreId,
    });
    return Object.assign(seen, { id, end });
  } catch (error) {
    end();
    throw error;
  }
};

const TURN_MS = 1000;
const turns = new Map<string, Promise<unknown>>();

/** A download does not tell its tab. Those of one address are let begin one at a time, so that their order tells. */
export async function turnToDownload(url: string): Promise<void> {
  const begun = Promise.withResolvers<void>();
  const created = (item: { url: string }): void => void (item.url === url && begun.resolve());
  const turn = turns.get(url) ?? Promise.resolve();
  const over = turn.then(async () => {
    browser.downloads.onCreated.addListener(created);
    await atMost(TURN_MS, begun.promise);
    browser.downloads.onCreated.removeListener(created);
    if (turns.get(url) === over) turns.delete(url);
  });
  turns.set(url, over);
  await turn;
}
