// Ends the requests that a site's service worker answers. Firefox reports the hand-over as a redirect to the same
// address, and nothing after it, so the end and the status have to come from the page.

import type { Tab } from "../background/tab/tab.ts";
import { ignoreUnreachable } from "../shared/failure.ts";
import { withoutFragment } from "../shared/urls.ts";
import type { Answer } from "./channel.ts";

/** How long the page is given to say how a request ended. It says nothing of a request of a web worker's. */
const WORD_MS = 200;
/** Nor does it of a request that its unloading cut short. */
const MOST_OPEN = 2000;

interface Open {
  /** The address that was first asked for, which is the one that the page knows it by. */
  url: string;
  /** The frame that it brings a document to. */
  frameId?: number;
  isHandedOver?: true;
  answer?: Answer;
}

export class ServedRequests {
  private readonly open = new Map<string, Open>();

  constructor(
    private readonly tab: Tab,
    private readonly onEnd: (requestId: string, answer: Answer) => void,
  ) {}

  /** A request begins again after a redirect, and when the worker leaves it to the network. */
  began(requestId: string, address: string, frameId?: number): void {
    const first = frameId === undefined ? this.open.get(requestId)?.url : undefined;
    this.open.set(requestId, { url: first ?? withoutFragment(address), frameId });
    const [oldest = ""] = this.open.keys();
    if (this.open.size > MOST_OPEN) this.open.delete(oldest);
  }

  handedOver(requestId: string, body?: Promise<unknown>): void {
    const request = this.open.get(requestId);
    if (!request) return;
    void this.learn(requestId, request, { isHandedOver: true });
    void body?.then(() => this.endSoon(requestId, request));
  }

  /** The page has all of a response, or a frame all of its document. This may come before the hand-over is told. */
  finished(address: string, answer: Answer, frameId?: number): void {
    const url = withoutFragment(address);
    const found = [...this.open].findLast(
      ([, request]) => request.url === url && request.frameId === frameId && !request.answer,
    );
    if (!found) return;
    // A timing with no status may come ahead of the word that the request failed.
    if (answer.status || answer.hasFailed || frameId !== undefined) void this.learn(...found, { answer });
    else this.endSoon(...found);
  }

  ended(requestId: string): void {
    this.open.delete(requestId);
  }

  private endSoon(requestId: string, request: Open): void {
    setTimeout(() => this.learn(requestId, request, { answer: request.answer ?? { status: 0 } }), WORD_MS);
  }

  private async learn(requestId: string, request: Open, news: Partial<Open>): Promise<void> {
    const { isHandedOver, answer, frameId } = Object.assign(request, news);
    if (!isHandedOver || !answer || this.open.get(requestId) !== request) return;
    this.open.delete(requestId);
    this.onEnd(requestId, frameId === undefined ? answer : { status: await this.statusOf(frameId, request.url) });
  }

  /** This also brings the engine into the frame, to tell of the document's own requests. */
  private async statusOf(frameId: number, url: string): Promise<number> {
    const info = await this.tab.frames
      .get(frameId)
      .then(({ page }) => page.document.info())
      .catch(ignoreUnreachable);
    return info && withoutFragment(info.url) === url ? (info.status ?? 0) : 0;
  }
}
