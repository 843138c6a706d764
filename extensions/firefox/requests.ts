// One tab's requests, from webRequest.

import type { WebNavigation, WebRequest } from "webextension-polyfill";
import { BODY_LIMIT, type Exchange, REQUEST_BODY_LIMIT, safeHeaders } from "../background/logs/network-log.ts";
import type { Request } from "../background/tab/action-requests.ts";
import type { Tab } from "../background/tab/tab.ts";
import { isWebUrl } from "../shared/urls.ts";
import { browser } from "./browser.ts";
import { turnToDownload } from "./download.ts";
import { EarlyScripts } from "./early-scripts.ts";
import { JSON_TYPE } from "./files.ts";
import { ServedRequests } from "./served-requests.ts";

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

const TYPES: Partial<Record<string, Exchange["type"]>> = {
  main_frame: "document",
  sub_frame: "document",
  xmlhttprequest: "fetch",
  script: "script",
  stylesheet: "stylesheet",
  image: "image",
  imageset: "image",
  font: "font",
  media: "media",
};

export function typeOf(type: string): Exchange["type"] {
  return TYPES[type] ?? "other";
}

/** Firefox has taken a form apart. */
function textOf({ formData, raw = [] }: NonNullable<Began["requestBody"]> = {}): string {
  const fields = Object.entries(formData ?? {}).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, value]),
  );
  const start = raw[0]?.bytes as ArrayBuffer | undefined;
  return formData
    ? String(new URLSearchParams(fields))
    : new TextDecoder().decode(start?.slice(0, 4 * REQUEST_BODY_LIMIT));
}

export function watchRequests(tab: Tab): { served: ServedRequests; keepBodies(all: boolean): void; stop(): void } {
  let keepsAll = false;
  const filter = { tabId: tab.id, urls: ["http://*/*", "https://*/*"] };
  const early = new EarlyScripts();
  const served = new ServedRequests(tab, (requestId, { status, hasFailed }) => {
    if (status) {
      Object.assign(exchangeOf({ requestId }) ?? {}, { status });
      tab.events?.responseBegan(requestId, status);
    }
    // Firefox also fails the requests of a page that is being left.
    ended({ requestId, error: hasFailed && !tab.location.isNavigating ? "failed in the service worker" : undefined });
  });
  const exchangeOf = ({ requestId }: { requestId: string }): Exchange | undefined =>
    tab.logs.network?.exchanges.get(requestId);

  const began = (details: Began): Promise<object> | undefined => {
    const { requestId, url, method, type, frameId, documentUrl = "", requestBody } = details;
    const kind = KINDS.get(type) ?? "other";
    const exchange = tab.logs.network?.begin({
      requestId,
      method,
      url,
      type: typeOf(type),
      source: kind.endsWith("document") ? url : isWebUrl(documentUrl) ? documentUrl : tab.url,
      requestBody: textOf(requestBody ?? undefined),
    });
    const isKept = type === "xmlhttprequest" || (keepsAll && type !== "media");
    if (exchange && isKept && !tab.filter.routeFor(details)) copyBody(tab, exchange);
    if (kind === "main document") tab.location.documentRequested({ url, method });
    tab.events?.requestBegan({ id: requestId, method, url, kind, isOfMainFrame: frameId === 0 });
    served.began(requestId, url, kind.endsWith("document") ? frameId : undefined);
    return kind.endsWith("document") ? early.before(requestId, url).then(() => ({})) : undefined;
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
  const redirected = (details: WebRequest.OnBeforeRedirectDetailsType): void => {
    if (!details.statusCode && details.redirectUrl === details.url)
      served.handedOver(details.requestId, exchangeOf(details)?.body);
  };
  const parsed = ({ tabId, frameId, url }: WebNavigation.OnDOMContentLoadedDetailsType): void => {
    if (tabId === tab.id) served.finished(url, { status: 0 }, frameId);
  };
  const passwordAsked = (): void => tab.events?.passwordAsked();
  const ended = ({
    requestId,
    error,
    responseSize,
  }: {
    requestId: string;
    error?: string;
    responseSize?: number;
  }): void => {
    const exchange = exchangeOf({ requestId });
    if (exchange && !exchange.body && !exchange.route)
      exchange.sizeBytes = Number(exchange.responseHeaders["content-length"] ?? responseSize ?? 0);
    early.after(requestId);
    served.ended(requestId);
    tab.requestEnded(requestId, error === "NS_ERROR_DOM_BAD_URI" ? "blocked by CORS" : error);
  };

  const events = browser.webRequest;
  events.onBeforeRequest.addListener(began, filter, ["blocking", "requestBody"]);
  events.onSendHeaders.addListener(sent, filter, ["requestHeaders"]);
  events.onHeadersReceived.addListener(answered, filter, ["responseHeaders"]);
  events.onHeadersReceived.addListener(documentAnswered, { ...filter, types: ["main_frame", "sub_frame"] }, [
    "blocking",
    "responseHeaders",
  ]);
  events.onAuthRequired.addListener(passwordAsked, { ...filter, types: ["main_frame"] }, ["blocking"]);
  events.onBeforeRedirect.addListener(redirected, filter);
  browser.webNavigation.onDOMContentLoaded.addListener(parsed);
  events.onCompleted.addListener(ended, filter);
  events.onErrorOccurred.addListener(ended, filter);
  const keepBodies = (all: boolean): void => {
    keepsAll = all;
  };
  const stop = (): void => {
    early.clear();
    events.onBeforeRequest.removeListener(began);
    events.onSendHeaders.removeListener(sent);
    events.onHeadersReceived.removeListener(answered);
    events.onHeadersReceived.removeListener(documentAnswered);
    events.onAuthRequired.removeListener(passwordAsked);
    events.onBeforeRedirect.removeListener(redirected);
    browser.webNavigation.onDOMContentLoaded.removeListener(parsed);
    events.onCompleted.removeListener(ended);
    events.onErrorOccurred.removeListener(ended);
  };
  return { served, keepBodies, stop };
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
