// One tab's `chrome.debugger` attachment, typed, with a child session for each cross-site frame.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { DocumentGone } from "../background/tab/engine-port.ts";
import type { Tab } from "../background/tab/tab.ts";
import { ended, Failure, ignoreRefusal, ignoreUnreachable, messageOf } from "../shared/failure.ts";
import { atMost } from "../shared/time.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
/** `undefined` is the tab's own session. */
export type SessionId = string | undefined;
type Fields = Record<string, unknown>;
type AnyListener = (method: string, parameters: Fields, session: SessionId) => unknown;

/** Whoever has a tab's attachment: omw, or a CDP client. */
export interface Receiver {
  deliver(method: string, parameters: Fields, session: SessionId): void;
  lost(cancelled: boolean): void;
}

export const receivers = new Map<number, Receiver>();
const debuggers = new WeakMap<Tab, Debugger>();
/** How long a busy page may hold up a change of hands between omw and a CDP client. */
export const HANDOVER_MS = 2000;

export function debuggerOf(tab: Tab): Debugger {
  const cdp = debuggers.get(tab) ?? new Debugger(tab.id);
  debuggers.set(tab, cdp);
  return cdp;
}

export async function attachAfresh(tabId: number): Promise<void> {
  const target = { tabId };
  try {
    await chrome.debugger.attach(target, "1.3").catch(async (error) => {
      // An attachment outlives the background that made it, with state that this one does not know.
      if (!/already attached/.test(messageOf(error))) throw error;
      await chrome.debugger.detach(target);
      await chrome.debugger.attach(target, "1.3");
    });
  } catch (error) {
    throw explain(messageOf(error), "debugger_unavailable");
  }
}

export function listenToDebugger(): void {
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, parameters) => {
    const [receiver, fields] = [receivers.get(tabId), (parameters ?? {}) as Fields];
    // No command leads there, but the person can, and scripts that raw CDP left waiting would run as the extension.
    if (method === "Page.frameStartedNavigating" && String(fields.url).startsWith(chrome.runtime.getURL(""))) {
      chrome.debugger.detach({ tabId }).catch(ignoreRefusal);
      receiver?.lost(false);
    } else receiver?.deliver(method, fields, sessionId);
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) =>
    receivers.get(tabId)?.lost(reason === "canceled_by_user"),
  );
}

export class Debugger implements Receiver {
  readonly sessions = new Set<SessionId>();
  private readonly listeners = new Map<string, ((parameters: never, session: SessionId) => void)[]>();
  private readonly anyListeners: AnyListener[] = [];
  private readonly setups: ((session: SessionId) => Promise<unknown>)[] = [];
  private readonly resets: (() => void)[] = [];
  /** Whether the session's own CDP commands may have set something that a new attachment would lack. */
  holdsRawState = false;
  private attaching: Promise<void> | undefined;
  private refusal: Failure | undefined;
  private isLent = false;
  /** Resolves once a CDP client's attachment has ended. */
  private returning: Promise<unknown> | undefined;

  constructor(private readonly tabId: number) {
    this.onEverySession((session) => this.followFrames(session));
    this.on("Target.attachedToTarget", ({ sessionId, targetInfo }, parent) => {
      const isFrame = targetInfo.type === "iframe";
      if (isFrame) this.setUp(sessionId).catch(ignoreUnreachable);
      // Sent behind the setup's commands. Waiting for their answers would be waiting for a frame that is held.
      this.send("Runtime.runIfWaitingForDebugger", undefined, sessionId)
        .then(() => (isFrame ? undefined : this.send("Target.detachFromTarget", { sessionId }, parent)))
        .catch(ignoreUnreachable);
    });
    this.on("Target.detachedFromTarget", ({ sessionId }) => this.sessions.delete(sessionId));
  }

  /**
   * Keeps each new cross-site frame from loading until its session has been set up. Chrome then holds new workers too,
   * even if a filter leaves them out, so those are attached to only to let them go.
   */
  private followFrames(session: SessionId): Promise<void> {
    return this.send(
      "Target.setAutoAttach",
      { autoAttach: true, flatten: true, waitForDebuggerOnStart: true },
      session,
    );
  }

  get isAttached(): boolean {
    return this.sessions.has(undefined);
  }

  on<Name extends keyof Events>(
    name: Name,
    listener: (parameters: Events[Name][0], session: SessionId) => unknown,
  ): void {
    this.listeners.set(name, [...(this.listeners.get(name) ?? []), listener]);
  }

  /** Runs for the tab and each cross-site frame, and again after each fresh attachment. */
  onEverySession(setup: (session: SessionId) => Promise<unknown>): void {
    this.setups.push(setup);
  }

  onDetach(reset: () => void): void {
    this.resets.push(reset);
  }

  onAny(listener: AnyListener): void {
    this.anyListeners.push(listener);
  }

  send<Name extends keyof Commands>(
    method: Name,
    parameters?: Commands[Name]["paramsType"][0],
    sessionId?: SessionId,
  ): Promise<Commands[Name]["returnType"]> {
    return this.sendAny(method, parameters as Fields, sessionId) as Promise<Commands[Name]["returnType"]>;
  }

  async sendAny(method: string, parameters: Fields, sessionId: SessionId): Promise<Fields> {
    if (this.isLent) throw lent();
    if (this.returning) await this.returning;
    try {
      return (await chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, parameters)) as Fields;
    } catch (error) {
      throw explain(messageOf(error));
    }
  }

  attach(): Promise<void> {
    if (this.refusal) return Promise.reject(this.refusal);
    if (this.isLent) return Promise.reject(lent());
    this.attaching ??= this.connect().catch((error) => {
      this.attaching = undefined;
      throw error;
    });
    return this.attaching;
  }

  /** Gives up an attachment that Chrome has ended, and has not told of yet. */
  forget(attachment: Promise<void>): void {
    if (this.attaching === attachment) this.lost(false);
  }

  private async connect(): Promise<void> {
    await this.returning;
    if (this.refusal) throw this.refusal;
    receivers.set(this.tabId, this);
    await attachAfresh(this.tabId);
    await this.setUp(undefined);
  }

  private async setUp(session: SessionId): Promise<void> {
    this.sessions.add(session);
    await Promise.all(this.setups.map((setup) => setup(session)));
  }

  deliver(method: string, parameters: Fields, session: SessionId): void {
    for (const listener of this.anyListeners) listener(method, parameters, session);
    for (const listener of this.listeners.get(method) ?? []) listener(parameters as never, session);
  }

  lost(cancelled: boolean): void {
    this.sessions.clear();
    this.attaching = undefined;
    if (receivers.get(this.tabId) === this) receivers.delete(this.tabId);
    for (const reset of this.resets) reset();
    if (!cancelled) return;
    const cause = "the person cancelled debugging of this tab, which input, scripts and pictures need";
    this.refusal = new Failure("debugger_unavailable", cause, "ask the person before going on in a new tab");
  }

  /** Throws if the person has cancelled debugging, or the tab was released. */
  requireConsent(): void {
    if (this.refusal) throw this.refusal;
  }

  /** Leaves the tab to a CDP client, and resolves once that may attach. */
  async lend(): Promise<void> {
    const { attaching, returning } = this;
    this.isLent = true;
    await Promise.all([returning, attaching && atMost(HANDOVER_MS, ended(attaching))]);
    if (!attaching) return;
    this.lost(false);
    await chrome.debugger.detach({ tabId: this.tabId }).catch(ignoreRefusal);
  }

  /** Commands are taken at once, and sent when the client has `left`. */
  async takeBack(left: Promise<void>, cancelled: boolean): Promise<void> {
    this.isLent = false;
    if (cancelled) this.lost(true);
    const returning = left.then(() => {
      if (this.returning === returning) this.returning = undefined;
    });
    this.returning = returning;
    await returning;
  }

  /** Detaches until the next `attach`. */
  suspend(): void {
    this.lost(false);
    void this.takeBack(chrome.debugger.detach({ tabId: this.tabId }).catch(ignoreRefusal), false);
  }

  async detach(): Promise<void> {
    const wasAttached = this.attaching !== undefined;
    this.lost(false);
    this.refusal = new Failure("tab_missing", "the tab was released");
    if (wasAttached) await chrome.debugger.detach({ tabId: this.tabId });
  }
}

/** Chrome keeps the debugger out of a tab for as long as another extension has a frame in it. */
export class ShutOut extends Failure {
  constructor() {
    super(
      "debugger_unavailable",
      "another extension has a frame in this page, and Chrome then allows no scripts, pictures or answers to dialogs",
      "reads and input still work; a password manager's menu closes when its field loses the focus, or hand off",
    );
  }
}

function lent(): Failure {
  return new Failure("tab_busy", "a CDP client holds the tab", "disconnect that client");
}

function explain(reason: string, otherwise: "browser_error" | "debugger_unavailable" = "browser_error"): Failure {
  if (/navigated or closed|context was destroyed|find (default execution )?context|Promise was collected/i.test(reason))
    return new DocumentGone();
  if (/chrome-extension:\/\//.test(reason)) return new ShutOut();
  if (/cannot (access|be scripted)/i.test(reason))
    return new Failure("restricted_tab", `Chrome protects this page: ${reason}`, "navigate to a web page");
  if (/not attached|detached/i.test(reason))
    return new Failure(
      "debugger_unavailable",
      `the debugger left the tab: ${reason}`,
      "look at the page before trying again",
    );
  return new Failure(otherwise, reason);
}
