// Requests, from the Network domain of the tab and each cross-site frame.

import type { Protocol } from "devtools-protocol";
import { BODY_LIMIT, safeHeaders } from "../background/logs/network-log.ts";
import type { Request } from "../background/tab/action-requests.ts";
import type { Tab } from "../background/tab/tab.ts";
import type { NetworkRequest } from "../protocol.gen.ts";
import { ignoreUnreachable } from "../shared/failure.ts";
import { isWebUrl } from "../shared/urls.ts";
import type { Debugger, SessionId } from "./debugger.ts";

const BUFFERS = {
  maxTotalBufferSize: 16 * BODY_LIMIT,
  maxResourceBufferSize: 2 * BODY_LIMIT,
  maxPostDataSize: 1 << 16,
};

const TYPES: Partial<Record<Protocol.Network.ResourceType, NetworkRequest["type"]>> = {
  Document: "document",
  XHR: "fetch",
  Fetch: "fetch",
  EventSource: "fetch",
  Script: "script",
  Stylesheet: "stylesheet",
  Image: "image",
  Font: "font",
  Media: "media",
};

export function typeOf(type: Protocol.Network.ResourceType = "Other"): NetworkRequest["type"] {
  return TYPES[type] ?? "other";
}

const PROMPTED_SCHEMES = /^(basic|digest|ntlm|negotiate)\b/im;

export class ChromeNetwork {
  private mainFrameId: string | undefined;
  /** Which session holds each recorded response. */
  private readonly holders = new WeakMap<object, SessionId>();

  constructor(
    private readonly cdp: Debugger,
    private readonly tab: Tab,
  ) {
    cdp.onEverySession(async (session) => {
      const enabled = cdp.send("Network.enable", BUFFERS, session);
      // A tab's target has the id of its main frame. Unlike the frame tree, it is known while the page is busy.
      if (!session) this.mainFrameId = (await cdp.send("Target.getTargetInfo")).targetInfo.targetId;
      await enabled;
      // The network service keeps them, since a page's process drops those read as blobs, and all when it leaves.
      if (!session) cdp.send("Network.configureDurableMessages", BUFFERS).catch(ignoreUnreachable);
    });
    cdp.on("Network.requestWillBeSent", (event) => this.began(event));
    cdp.on("Network.responseReceived", ({ requestId, response }) => {
      this.answered(requestId, response);
      this.noteChallenge(requestId, response.status, response.headers);
      tab.events?.responseBegan(
        requestId,
        response.status,
        response.mimeType === "text/event-stream" ? "endless" : undefined,
      );
    });
    cdp.on("Network.responseReceivedExtraInfo", ({ requestId, statusCode, headers }) => {
      const exchange = tab.logs.network?.exchanges.get(requestId);
      const isRedirect = statusCode >= 300 && statusCode < 400;
      if (exchange && !isRedirect) Object.assign(exchange.responseHeaders, safeHeaders(Object.entries(headers)));
      // For a document that is not shown, such as an empty error, this is the only word of its status.
      if (!isRedirect) tab.events?.responseBegan(requestId, statusCode);
      this.noteChallenge(requestId, statusCode, headers);
    });
    cdp.on("Network.requestWillBeSentExtraInfo", ({ requestId, headers }) => {
      Object.assign(
        tab.logs.network?.exchanges.get(requestId)?.requestHeaders ?? {},
        safeHeaders(Object.entries(headers)),
      );
    });
    cdp.on("Network.dataReceived", ({ requestId, dataLength }) => {
      const exchange = tab.logs.network?.exchanges.get(requestId);
      if (exchange) exchange.sizeBytes += dataLength;
    });
    cdp.on("Network.loadingFinished", ({ requestId }, session) => {
      this.holders.set(tab.logs.network?.exchanges.get(requestId) ?? {}, session);
      tab.requestEnded(requestId);
    });
    cdp.on("Network.loadingFailed", ({ requestId, errorText, corsErrorStatus }) =>
      tab.requestEnded(requestId, corsErrorStatus ? "blocked by CORS" : errorText),
    );
  }

  isMainFrame(frameId: string | undefined): boolean {
    return frameId === this.mainFrameId;
  }

  private began({
    requestId,
    request,
    type,
    frameId,
    redirectResponse,
    documentURL,
    loaderId,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    if (!request.url.startsWith("http")) return;
    if (redirectResponse) this.answered(requestId, redirectResponse);
    const exchange = this.tab.logs.network?.begin({
      requestId,
      method: request.method,
      url: request.url,
      type: typeOf(type),
      source: isWebUrl(documentURL) ? documentURL : this.tab.url,
      requestBody: request.postData ?? (request.hasPostData ? "… over 64 KiB, or a file" : undefined),
    });
    if (exchange) exchange.requestHeaders = safeHeaders(Object.entries(request.headers));
    const isData = type === "XHR" || type === "Fetch" || type === "Script";
    const kind: Request["kind"] =
      type === "Document" ? (this.isMainFrame(frameId) ? "main document" : "document") : isData ? "data" : "other";
    if (kind === "main document") this.tab.location.documentRequested({ url: request.url, method: request.method });
    this.tab.events?.requestBegan({
      id: requestId,
      method: request.method,
      url: request.url,
      kind,
      isOfMainFrame: this.isMainFrame(frameId),
    });
    // A worker's own script has no loader, and only the worker's session hears of its end.
    if (!loaderId) this.tab.events?.requests.ended(requestId);
  }

  /** Either of two events tells of it, and they come in any order. */
  private noteChallenge(requestId: string, status: number, headers: Protocol.Network.Headers): void {
    const challenges = Object.entries(headers).some(
      ([name, value]) => /^(www|proxy)-authenticate$/i.test(name) && PROMPTED_SCHEMES.test(value),
    );
    if (challenges && (status === 401 || status === 407)) this.tab.events?.challenged(requestId);
  }

  private answered(requestId: string, { status, headers }: Protocol.Network.Response): void {
    const exchange = this.tab.logs.network?.exchanges.get(requestId);
    if (!exchange) return;
    exchange.status = status;
    Object.assign(exchange.responseHeaders, safeHeaders(Object.entries(headers)));
  }

  async body(requestId: string): Promise<Uint8Array | undefined> {
    const session = this.holders.get(this.tab.logs.network?.exchanges.get(requestId) ?? {});
    const reply = await this.cdp.send("Network.getResponseBody", { requestId }, session).catch(ignoreUnreachable);
    return reply && (reply.base64Encoded ? Uint8Array.fromBase64(reply.body) : new TextEncoder().encode(reply.body));
  }
}
