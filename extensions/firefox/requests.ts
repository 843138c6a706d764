// One tab's requests, from webRequest.

import type { WebRequest } from "webextension-polyfill";
import type { Request } from "../background/tab/action-requests.ts";
import { BODY_LIMIT, type Exchange, safeHeaders } from "../background/tab/logs.ts";
import type { Tab } from "../background/tab/tab.ts";
import { isWebUrl } from "../shared/urls.ts";
import { browser } from "./browser.ts";
import { turnToDownload } from "./download.ts";
import { EarlyScripts } from "./early-scripts.ts";
import { JSON_TYPE } from "./files.ts";

type Began = WebRequest.OnBeforeRequestDetailsType;

const KINDS = new Map<string, Request["kind"]>(
  Object.entries({
    main_frame: "main document",
    sub_frame: "document",
    xmlhttprequest: "data",
    script: "data",
  } as const),
);

function headersOf(headers: WebRequest.HttpHeaders = []): Record<string, string> {
  return safeHeaders(headers.map(({ name, value = "" }) => [name, value]));
}

/** Listens until the returned function is called. */
export function watchRequests(tab: Tab): () => void {
  const filter = { tabId: tab.id, urls: ["http://*/*", "https://*/*"] };
  const early = new EarlyScripts();
  const exchangeOf = ({ requestId }: { requestId: string }): Exchange | undefined =>
    tab.logs.network?.exchanges.get(requestId);

  const began = ({ requestId, url, method, type, frameId, documentUrl = "" }: Began): Promise<object> | undefined => {
    const kind = KINDS.get(type) ?? "other";
    const exchange = tab.logs.network?.begin(
      requestId,
      method,
      url,
      kind.endsWith("document") ? url : isWebUrl(documentUrl) ? documentUrl : tab.url,
    );
    if (exchange && type !== "media") copyBody(tab, exchange);
    if (kind === "main document") tab.location.documentRequested({ url, method });
    tab.events?.requestBegan({ id: requestId, url, kind, isOfMainFrame: frameId === 0 });
    return kind.endsWith("document")
      ? early.before(requestId, url, tab.logs.console !== undefined).then(() => ({}))
      : undefined;
  };
  const sent = (details: WebRequest.OnSendHeadersDetailsType): void => {
    Object.assign(exchangeOf(details) ?? {}, { requestHeaders: headersOf(details.requestHeaders) });
  };
  const answered = (details: WebRequest.OnHeadersReceivedDetailsType): void => {
    const responseHeaders = headersOf(details.responseHeaders);
    Object.assign(exchangeOf(details) ?? {}, { status: details.statusCode, responseHeaders });
    const isAttachment =
      /^attachment/i.test(responseHeaders["content-disposition"] ?? "") && details.type.endsWith("frame");
    const isEndless = /^text\/event-stream/.test(responseHeaders["content-type"] ?? "");
    tab.events?.responseBegan(
      details.requestId,
      details.statusCode,
      isAttachment ? "attachment" : isEndless ? "endless" : undefined,
    );
  };
  const documentAnswered = ({
    type,
    url,
    method,
    responseHeaders = [],
  }: WebRequest.OnHeadersReceivedDetailsType): WebRequest.BlockingResponseOrPromiseOrVoid => {
    const header = responseHeaders.find(({ name }) => name.toLowerCase() === "content-type");
    if (type === "main_frame") tab.location.documentRequested({ url, method, contentType: header?.value });
    const isSaved = /^attachment/i.test(headersOf(responseHeaders)["content-disposition"] ?? "");
    if (isSaved || !/html|json|text\/plain/i.test(header?.value ?? "html"))
      return turnToDownload(url).then(() => {
        tab.events?.requests.aboutToDownload(url);
        return {};
      });
    if (!header || !JSON_TYPE.test(header.value ?? "")) return {};
    // As plain text it is a page like any other, as it is in Chrome.
    header.value = "text/plain; charset=utf-8";
    return { responseHeaders };
  };
  const passwordAsked = (): void => tab.events?.passwordAsked();
  const ended = ({ requestId, error }: { requestId: string; error?: string }): void => {
    early.after(requestId);
    tab.requestEnded(requestId, error);
  };

  const events = browser.webRequest;
  events.onBeforeRequest.addListener(began, filter, ["blocking"]);
  events.onSendHeaders.addListener(sent, filter, ["requestHeaders"]);
  events.onHeadersReceived.addListener(answered, filter, ["responseHeaders"]);
  events.onHeadersReceived.addListener(documentAnswered, { ...filter, types: ["main_frame", "sub_frame"] }, [
    "blocking",
    "responseHeaders",
  ]);
  events.onAuthRequired.addListener(passwordAsked, { ...filter, types: ["main_frame"] }, ["blocking"]);
  events.onCompleted.addListener(ended, filter);
  events.onErrorOccurred.addListener(ended, filter);
  return () => {
    early.clear();
    events.onBeforeRequest.removeListener(began);
    events.onSendHeaders.removeListener(sent);
    events.onHeadersReceived.removeListener(answered);
    events.onHeadersReceived.removeListener(documentAnswered);
    events.onAuthRequired.removeListener(passwordAsked);
    events.onCompleted.removeListener(ended);
    events.onErrorOccurred.removeListener(ended);
  };
}

/** Firefox keeps no bodies, so each is copied on its way to the page. */
function copyBody(tab: Tab, exchange: Exchange): void {
  const stream = browser.webRequest.filterResponseData(exchange.requestId);
  const pieces: ArrayBuffer[] = [];
  const copied = Promise.withResolvers<Uint8Array | undefined>();
  tab.logs.network?.keepBody(exchange, copied.promise);
  stream.ondata = ({ data }) => {
    stream.write(data);
    pieces.push(data);
    exchange.sizeBytes += data.byteLength;
    if (exchange.sizeBytes <= BODY_LIMIT) return;
    stream.disconnect();
    copied.resolve(undefined);
  };
  stream.onstop = () => {
    stream.close();
    copied.resolve(new Blob(pieces).bytes());
  };
  stream.onerror = () => copied.resolve(undefined);
}
