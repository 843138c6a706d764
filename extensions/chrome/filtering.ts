// Puts each of a tab's requests to its filter. Chrome's own request rules would be quicker, but hold too few filters
// to give the verdicts that Firefox gives.

import type { Protocol } from "devtools-protocol";
import type { Filtering } from "../background/tab/driver.ts";
import type { ResourceType } from "../background/tab/lists.ts";
import type { Tab } from "../background/tab/tab.ts";
import { ignoreUnreachable } from "../shared/failure.ts";
import { isWebUrl } from "../shared/urls.ts";
import type { Debugger, SessionId } from "./debugger.ts";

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
  private on = false;
  private readonly frames = new Map<string, { url?: string; parentId?: string }>();

  constructor(
    private readonly cdp: Debugger,
    private readonly tab: Tab,
    private readonly isMainFrame: (frameId: string) => boolean,
  ) {
    cdp.onEverySession(async (session) => this.on && this.apply(session));
    cdp.onDetach(() => {
      tab.filter.interrupted("the debugger left the tab");
      this.on = false;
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

  async intercept(on: boolean): Promise<void> {
    if (on === this.on) return;
    await this.cdp.attach();
    this.on = on;
    await Promise.all([this.cdp.holdNewFrames(on), ...[...this.cdp.sessions].map((session) => this.apply(session))]);
  }

  private async apply(session: SessionId): Promise<void> {
    // A site's service worker would fetch on the page's behalf, out of the tab's sight. A busy page may not answer.
    this.cdp.send("Network.setBypassServiceWorker", { bypass: this.on }, session).catch(ignoreUnreachable);
    await (this.on
      ? this.cdp.send("Fetch.enable", { patterns: [{ urlPattern: "http*" }] }, session)
      : this.cdp.send("Fetch.disable", undefined, session));
  }

  /** A blank frame belongs to the document around it. */
  private urlOf(frameId: string | undefined): string {
    const { url = "", parentId } = this.frames.get(frameId ?? "") ?? {};
    return isWebUrl(url) ? url : parentId ? this.urlOf(parentId) : this.tab.url;
  }

  private decide(
    { requestId, request: { url }, resourceType, frameId }: Protocol.Fetch.RequestPausedEvent,
    session: SessionId,
  ): Promise<void> {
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
