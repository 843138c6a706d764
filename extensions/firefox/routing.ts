// Firefox lets an extension stop a request, or redirect it to data, but not answer it. A file is redirected. A script's
// request is stopped, after its answer has been handed to the hooks in the page, which give it in the failure's place.

import type { WebRequest } from "webextension-polyfill";
import { safeHeaders } from "../background/logs/network-log.ts";
import { headersOf, ROUTE_ABORTED, type Route, routedBody } from "../background/logs/routes.ts";
import type { Tab } from "../background/tab/tab.ts";
import { ignoreRefusal } from "../shared/failure.ts";
import { sleep } from "../shared/time.ts";
import { ROUTED, type Routed } from "./channel.ts";
import { typeOf } from "./requests.ts";

type Details = WebRequest.OnBeforeRequestDetailsType;

function stop(tab: Tab, what: string, { url }: Details): WebRequest.BlockingResponse {
  if (tab.events) tab.events.unroutable = `Firefox lets no route answer for ${what}, here ${url}`;
  return { cancel: true };
}

export async function answer(tab: Tab, route: Route, details: Details): Promise<WebRequest.BlockingResponse> {
  const { requestId, method, url, frameId } = details;
  const { status } = route;
  const type = typeOf(details.type);
  const headers = headersOf(route, type);
  tab.logs.network?.routed(requestId, route);
  await sleep(route.delayMs ?? 0);
  if (route.abort) {
    tab.requestEnded(requestId, ROUTE_ABORTED);
    return { cancel: true };
  }
  if (headers.location && status >= 300 && status < 400) return { redirectUrl: new URL(headers.location, url).href };
  if (type === "document") return stop(tab, "a document", details);
  const body = routedBody(route);
  if (type === "fetch" && !(await handOver(tab, frameId, { method, url, status, headers, body: body.toBase64() })))
    return stop(tab, "a worker, or a page from before omw came", details);

  const exchange = tab.logs.network?.exchanges.get(requestId);
  Object.assign(exchange ?? {}, {
    status,
    responseHeaders: safeHeaders(Object.entries(headers)),
    sizeBytes: body.length,
  });
  tab.events?.responseBegan(requestId, status);
  tab.requestEnded(requestId);
  // A script or a picture with such a status fails to load.
  if (type === "fetch" || status >= 300) return { cancel: true };
  return { redirectUrl: `data:${headers["content-type"]};base64,${body.toBase64()}` };
}

/** Returns whether the hooks were waiting for that request. */
async function handOver({ id }: Tab, frameId: number, routed: Routed): Promise<boolean> {
  const [outcome] = await chrome.scripting
    .executeScript({
      target: { tabId: id, frameIds: [frameId] },
      injectImmediately: true,
      func: (type: string, detail: string) =>
        !document.dispatchEvent(new CustomEvent(type, { detail, cancelable: true })),
      args: [ROUTED, JSON.stringify(routed)],
    })
    .catch((error) => ignoreRefusal(error) ?? []);
  return outcome?.result === true;
}

/** A service worker asks on its pages' behalf, and from no tab. */
export function stopForWorker(tab: Tab, details: Details): WebRequest.BlockingResponse {
  const isOfSite = URL.parse(details.originUrl ?? "")?.origin === URL.parse(tab.url)?.origin;
  return isOfSite && tab.filter.routeFor(details) ? stop(tab, "a service worker", details) : {};
}
