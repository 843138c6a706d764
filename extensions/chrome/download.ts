import type { Protocol } from "devtools-protocol";
import type { Driver, Transfer } from "../background/tab/driver.ts";
import { ended, Failure, ignoreRefusal, ignoreUnreachable } from "../shared/failure.ts";
import { Debugger } from "./debugger.ts";

type Options = chrome.downloads.DownloadOptions;

/** The downloads API follows any redirect and always sends the ordinary profile's cookies; a tab need do neither. */
export const download: Driver["download"] = async (options, tab, admit, givenUp): Promise<Transfer> => ({
  id: await (admit || tab?.incognito
    ? throughTab(options, tab?.windowId, admit, givenUp)
    : chrome.downloads.download(options)),
  end() {},
});

async function throughTab(
  { url, filename }: Options,
  windowId: number | undefined,
  admit: Parameters<Driver["download"]>[2],
  givenUp: AbortSignal,
): Promise<number> {
  const { id: tabId = -1 } = await chrome.tabs.create({ url: "about:blank", active: false, windowId });
  const cdp = new Debugger(tabId);
  const begun = Promise.withResolvers<number>();
  const requested = new Set<string>();
  const created = (item: chrome.downloads.DownloadItem): void =>
    void (requested.has(item.finalUrl) && begun.resolve(item.id));
  const steer = async ({
    requestId,
    request,
    responseStatusCode: status,
    ...response
  }: Protocol.Fetch.RequestPausedEvent): Promise<void> => {
    requested.add(request.url);
    const refusal =
      (await admit?.(request.url).catch((error: unknown) => error)) ??
      ((status ?? 0) >= 400 || status === 204 || response.responseErrorReason
        ? new Failure(
            "download_failed",
            `the download did not begin: ${response.responseErrorReason ?? `status ${status}`}`,
            "check the address",
          )
        : undefined);
    if (refusal) {
      begun.reject(refusal);
      await cdp.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    } else if (status === undefined || status >= 300) await cdp.send("Fetch.continueRequest", { requestId });
    else
      await cdp.send("Fetch.continueResponse", {
        requestId,
        responseCode: status,
        responseHeaders: asAttachment(response.responseHeaders, filename),
      });
  };
  cdp.on("Fetch.requestPaused", (event) => steer(event).catch(begun.reject));
  cdp.onDetach(() => begun.reject(new Failure("download_failed", "the download's tab was closed")));
  givenUp.addEventListener("abort", () => begun.reject(new Failure("download_failed", "the download was given up")));
  chrome.downloads.onCreated.addListener(created);
  try {
    await cdp.attach();
    await cdp.send("Fetch.enable", { patterns: [{ requestStage: "Request" }, { requestStage: "Response" }] });
    cdp.send("Page.navigate", { url }).catch(ignoreUnreachable);
    return await begun.promise;
  } finally {
    void ended(begun.promise);
    chrome.downloads.onCreated.removeListener(created);
    await chrome.tabs.remove(tabId).catch(ignoreRefusal);
  }
}

function asAttachment(headers: Protocol.Fetch.HeaderEntry[] = [], filename?: string): Protocol.Fetch.HeaderEntry[] {
  const isDisposition = ({ name }: Protocol.Fetch.HeaderEntry): boolean => /^content-disposition$/i.test(name);
  const suggested = headers.find(isDisposition)?.value.replace(/^[^;]*/, "") ?? "";
  const value = `attachment${filename ? `; filename*=UTF-8''${encodeURIComponent(filename).replaceAll("'", "%27")}` : suggested}`;
  return [...headers.filter((header) => !isDisposition(header)), { name: "Content-Disposition", value }];
}
