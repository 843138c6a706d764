// The connection to the page engine in one document.

import type { EngineParts } from "../../page/engine.ts";
import type { Additions, Answer, Call, PageMessage, PortMessage } from "../../page/serve.ts";
import { Failure, ignoreRefusal, messageOf } from "../../shared/failure.ts";
import { faultLogged } from "../../shared/faults.ts";
import type { Tab } from "./tab.ts";

/**
 * An object in the page, with each method made asynchronous. Calls made in one turn run there in order with nothing
 * between them, and the first to throw fails the rest.
 */
export type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...parameters: infer P) => infer R
    ? (...parameters: P) => Promise<Awaited<R>>
    : never;
};

/** The document was replaced during a call. Reading may start over in the new one; input may not. */
export class DocumentGone extends Failure {
  constructor() {
    super("frame_unavailable", "the page navigated during the action", "take a new snapshot");
  }
}

export function unlessDocumentGone(error: unknown): undefined {
  if (error instanceof DocumentGone) return undefined;
  throw error;
}

export type RemoteEngine = { [Part in keyof EngineParts]: Remote<EngineParts[Part]> };

export const MAIN_FRAME = 0;

export class Frame {
  readonly page = this.leasing(0);
  gone = false;
  private readonly pending = new Map<number, PromiseWithResolvers<Answer>>();
  private readonly stopListening: () => void;
  private lastCall = 0;
  private sent = Promise.resolve();
  /** The calls of the current turn. A message costs more than most calls, so they travel as one. */
  private readonly outbox: { call: Call; refCount: number }[] = [];

  private constructor(
    readonly tab: Tab,
    readonly id: number,
    private readonly port: chrome.runtime.Port,
  ) {
    const hear = (message: PageMessage): void => {
      if ("notice" in message) tab.noticed(message.notice, id);
      else if ("fault" in message) faultLogged.emit(message.fault);
      else if ("forDriver" in message) tab.driver.hear?.(message.forDriver);
      else for (const answer of message.answers) this.pending.get(answer.id)?.resolve(answer);
      tab.changed();
    };
    const lose = (): void => {
      // Reading it keeps Chrome from logging it as unchecked.
      void chrome.runtime.lastError;
      this.drop();
    };
    port.onMessage.addListener(hear);
    port.onDisconnect.addListener(lose);
    // Firefox keeps a port, and all that its listeners reach, until they are removed.
    this.stopListening = () => {
      port.onMessage.removeListener(hear);
      port.onDisconnect.removeListener(lose);
    };
  }

  static async open(tab: Tab, id: number): Promise<Frame> {
    const injection = { target: { tabId: tab.id, frameIds: [id] }, injectImmediately: true };
    try {
      await Promise.all([
        chrome.scripting.executeScript({ ...injection, files: ["companion.js"], world: "MAIN" }),
        chrome.scripting.executeScript({ ...injection, files: ["page.js"] }),
      ]);
    } catch (error) {
      throw ignoreRefusal(error) ?? refusal(messageOf(error), id);
    }
    return new Frame(tab, id, chrome.tabs.connect(tab.id, { frameId: id, name: tab.session.identity }));
  }

  /** The engine, allowed to give out up to `count` new refs in each call. */
  leasing(count: number): RemoteEngine {
    return new Proxy({}, { get: (_, part: keyof EngineParts) => this.remote(part, count) }) as RemoteEngine;
  }

  /** The activity layer, or the driver's own part in the page. */
  addition<T>(name: keyof Additions): Remote<T> {
    return this.remote(name, 0);
  }

  private remote<T>(part: Call["part"], refCount: number): Remote<T> {
    const get =
      (_: object, method: string): ((...parameters: unknown[]) => Promise<unknown>) =>
      (...parameters) =>
        this.tab.interruptible(this.call({ id: ++this.lastCall, part, method, parameters }, refCount));
    return new Proxy({}, { get }) as Remote<T>;
  }

  private async call(call: Call, refCount: number): Promise<unknown> {
    if (this.gone) throw new DocumentGone();
    const answered = Promise.withResolvers<Answer>();
    this.pending.set(call.id, answered);
    if (this.outbox.push({ call, refCount }) === 1) queueMicrotask(() => this.flush());
    const { value, error, nextRef } = await answered.promise.finally(() => this.pending.delete(call.id));
    if (call.lease && nextRef) await this.tab.session.refNumbers.settle(call.lease, nextRef);
    if (error) throw new Failure(error.code, error.message, error.hint);
    return value;
  }

  /** A batch that waits for its ref numbers must not be overtaken. */
  private flush(): void {
    const batch = this.outbox.splice(0);
    const fail = (error: unknown): void => {
      for (const { call } of batch) this.pending.get(call.id)?.reject(error);
    };
    this.sent = this.sent.then(() => this.send(batch)).catch(fail);
  }

  private async send(batch: Frame["outbox"]): Promise<void> {
    const { refNumbers } = this.tab.session;
    for (const { call, refCount } of batch) if (refCount) call.lease = await refNumbers.lease(refCount);
    if (this.post(batch.map(({ call }) => call))) return;
    for (const { call } of batch.reverse()) if (call.lease) await refNumbers.settle(call.lease, call.lease.next);
  }

  private post(request: PortMessage): boolean {
    try {
      if (!this.gone) this.port.postMessage(request);
    } catch (error) {
      if (!/disconnected port/i.test(messageOf(error))) throw error;
      this.drop();
    }
    return !this.gone;
  }

  /** Has the engine stop watching the page. */
  close(): void {
    this.post("close");
    this.drop();
  }

  drop(): void {
    if (this.gone) return;
    this.gone = true;
    this.stopListening();
    this.port.disconnect();
    for (const { reject } of this.pending.values()) reject(new DocumentGone());
    this.tab.changed();
  }
}

function refusal(reason: string, id: number): Failure {
  if (/was removed|navigat|unloaded|destroyed/i.test(reason)) return new DocumentGone();
  if (/no frame|frame not found|invalid frame/i.test(reason))
    return new Failure("frame_missing", "the frame is gone", "list the frames");
  if (id !== MAIN_FRAME)
    return new Failure("frame_unavailable", `the browser keeps extensions out of this frame: ${reason}`);
  return new Failure(
    "restricted_tab",
    "the browser keeps extensions out of this page: it is blank, an error page, a protected page, or omw lacks access to the site",
    "navigate to a web page",
  );
}
