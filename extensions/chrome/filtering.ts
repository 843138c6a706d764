// Puts each of a tab's requests to its filter and its routes. Chrome's own request rules would be quicker, but hold too few filters
// to give the verdicts that Firefox gives.

import type { Protocol } from "devtools-protocol";
import { headersOf, type Route, routedBody } from "../background/logs/routes.ts";
import type { Filtering } from "../background/tab/driver.ts";
import type { ResourceType } from "../background/tab/lists.ts";
import type { Tab } from "../background/tab/tab.ts";
import { ignoreUnreachable } from "../shared/failure.ts";
import { sleep } from "../shared/time.ts";
import { isWebUrl } from "../shared/urls.ts";
import type { Debugger, SessionId } from "./debugger.ts";
import { typeOf } from "./network.ts";

const TYPES: Partial<Record<Protocol.Network.ResourceType, ResourceType>> = {
  Document: "sub_frame",
  Stylesheet: "stylesheet",
  Script: "script",
  Image: "image",
  Font: "font",
  Media: "media",
  XHR: "xmlhttprequest",
  Fetch: "xmlhttprequest",
  EventSource: "xmlhttprequest",
  Ping: "ping",
};

export class ChromeFiltering implements Filtering {
  /** The addresses for which requests are paused. */
  private patterns: string[] = [];
  private readonly frames = new Map<string, { url?: string; parentId?: string }>();

  constructor(
    private readonly cdp: Debugger,
    private readonly tab: Tab,
    private readonly isMainFrame: (frameId: string) => boolean,
  ) {
    cdp.onEverySession(async (session) => this.patterns.length && this.apply(session));
    cdp.onDetach(() => {
      tab.filter.interrupted("the debugger left the tab");
      this.patterns = [];
    });
    cdp.on("Page.frameAttached", ({ frameId, parentFrameId }) =>
      this.frames.set(frameId, { ...this.frames.get(frameId), parentId: parentFrameId }),
    );
    cdp.on("Page.frameDetached", ({ frameId, reason }) => reason === "remove" && this.frames.delete(frameId));
    cdp.on("Page.frameNavigated", ({ frame: { id, url, parentId } }) => {
      if (this.isMainFrame(id)) this.frames.clear();
      this.frames.set(id, { url, parentId: parentId ?? this.frames.get(id)?.parentId });
    });
    cdp.on("Fetch.requestPaused", (event, session) => this.decide(event, session).catch(ignoreUnreachable));
  }

  async intercept(all: boolean, routes: readonly Route[]): Promise<void> {
    // These match a little more than the routes do. To Chrome, a question mark stands for any character.
    const patterns = all ? ["http*"] : routes.map(({ url }) => `*${url.replaceAll("\\", "\\\\")}*`);
    if (String(patterns) === String(this.patterns)) return;
    await this.cdp.attach();
    this.patterns = patterns;
    await Promise.all([...this.cdp.sessions].map((session) => this.apply(session)));
  }

  private async apply(session: SessionId): Promise<void> {
    const patterns = this.patterns.map((urlPattern) => ({ urlPattern }));
    const on = patterns.length > 0;
    // A site's service worker would fetch on the page's behalf, out of the tab's sight. A busy page may not answer.
    this.cdp.send("Network.setBypassServiceWorker", { bypass: on }, session).catch(ignoreUnreachable);
    await (on
      ? this.cdp.send("Fetch.enable", { patterns }, session)
      : this.cdp.send("Fetch.disable", undefined, session));
  }

  /** A blank frame belongs to the document around it. */
  private urlOf(frameId: string | undefined): string {
    const { url = "", parentId } = this.frames.get(frameId ?? "") ?? {};
    return isWebUrl(url) ? url : parentId ? this.urlOf(parentId) : this.tab.url;
  }

  private async answer(route: Route, event: Protocol.Fetch.RequestPausedEvent, session: SessionId): Promise<void> {
    const { requestId, request, resourceType, networkId = "" } = event;
    const asked = new Headers(request.headers);
    const method = asked.get("access-control-request-method");
    const headers = headersOf(route, typeOf(resourceType), asked.get("origin") ?? undefined);
    if (method)
      Object.assign(headers, {
        "access-control-allow-methods": method,
        "access-control-allow-headers": asked.get("access-control-request-headers") ?? "",
      });
    this.tab.logs.network?.routed(networkId, route);
    if (!method && route.delayMs) await sleep(route.delayMs);
    if (!method && route.abort)
      return this.cdp.send("Fetch.failRequest", { requestId, errorReason: "Failed" }, session);
    const responseCode = method ? 200 : route.status;
    const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
    // Chrome refuses a status that it has no phrase for.
    const answer = {
      requestId,
      responseCode,
      responsePhrase: "Routed",
      responseHeaders,
      body: routedBody(route).toBase64(),
    };
    return this.cdp.send("Fetch.fulfillRequest", answer, session);
  }

  private decide(event: Protocol.Fetch.RequestPausedEvent, session: SessionId): Promise<void> {
    const { requestId, request, resourceType, frameId } = event;
    const { url } = request;
    // A preflight belongs to the route of the request that it asks about.
    const route = this.tab.filter.routeFor({
      url,
      method: request.headers["Access-Control-Request-Method"] ?? request.method,
    });
    if (route) return this.answer(route, event, session);
    const isDocument = resourceType === "Document";
    const isMain = isDocument && this.isMainFrame(frameId);
    const sourceUrl = isMain ? url : this.urlOf(isDocument ? this.frames.get(frameId)?.parentId : frameId);
    if (!this.tab.filter.blocks({ url, sourceUrl, type: isMain ? "main_frame" : (TYPES[resourceType] ?? "other") })) {
      return this.cdp.send("Fetch.continueRequest", { requestId }, session);
    }
    // An aborted navigation leaves the page as it is, where a blocked one would show an error.
    return this.cdp.send(
      "Fetch.failRequest",
      { requestId, errorReason: isMain ? "Aborted" : "BlockedByClient" },
      session,
    );
  }
}
