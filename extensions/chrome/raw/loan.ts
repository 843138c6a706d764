// One tab in a CDP client's hands. Its attachment starts afresh, so that neither side meets the other's state.

import type { Protocol } from "devtools-protocol";
import { withoutLayer } from "../../background/person/activity.ts";
import type { Tab } from "../../background/tab/tab.ts";
import { ended, Failure, ignoreRefusal } from "../../shared/failure.ts";
import { atMost } from "../../shared/time.ts";
import {
  attachAfresh,
  type Debugger,
  debuggerOf,
  HANDOVER_MS,
  type Receiver,
  receivers,
  type SessionId,
} from "../debugger.ts";
import { SCREENCAST } from "../wakefulness.ts";
import { Guard, isExtensions, type Params, requireCleanHistory } from "./guard.ts";

export interface Borrower {
  hear(method: string, params: Params, child: SessionId): void;
  /** Chrome ended the attachment. */
  lost(byPerson: boolean): void;
}

/** A page that is held up, by a dialog or by the client itself, must not hold up what follows. */
const PAGE_MS = 1000;

export class Loan implements Receiver {
  readonly guard = new Guard();
  private readonly lender: Debugger;
  /** Attaching and detaching take turns. */
  private turn: Promise<unknown>;
  private attaching: Promise<void> | undefined;
  private isOver = false;
  private cancelled = false;
  private hasDialog = false;
  /** Whether the screencast is the client's, not the one that keeps a background tab painting. */
  private clientCasts = false;
  private paint: { navigations: number; done: Promise<unknown> } | undefined;

  constructor(
    readonly tab: Tab,
    private readonly borrower: Borrower,
  ) {
    this.lender = debuggerOf(tab);
    this.turn = this.lender.lend();
  }

  attach(): Promise<void> {
    this.attaching ??= this.inTurn(() => this.connect()).catch(async (error) => {
      await this.detach();
      throw error;
    });
    return this.attaching;
  }

  private async connect(): Promise<void> {
    if (this.isOver) throw new Failure("tab_missing", "the tab was released");
    if (this.tab.location.isDiscarded) throw new Failure("restricted_tab", "the browser has unloaded this tab");
    this.lender.requireConsent();
    await attachAfresh(this.tab.id);
    receivers.set(this.tab.id, this);
    await requireCleanHistory(this.call("Page.getNavigationHistory"), this.tab.borrowed);
    this.keepAwake();
  }

  /** Not waited for: a popup answers only once it has a document. */
  private keepAwake(): void {
    this.clientCasts = false;
    // Its events tell of dialogs, and of the tab setting out for a page of the extension.
    this.call("Page.enable").catch(ignoreRefusal);
    this.call("Emulation.setFocusEmulationEnabled", { enabled: true }).catch(ignoreRefusal);
    this.call("Page.startScreencast", SCREENCAST).catch(ignoreRefusal);
  }

  detach(): Promise<void> {
    this.attaching = undefined;
    return this.inTurn(async () => {
      // Once the attachment is gone, nothing but the person could answer it.
      if (this.hasDialog) await this.call("Page.handleJavaScriptDialog", { accept: false }).catch(ignoreRefusal);
      this.forget();
      await chrome.debugger.detach({ tabId: this.tab.id }).catch(ignoreRefusal);
    });
  }

  /** omw may use the tab at once: its own attachment waits for this one's end. */
  async giveBack(): Promise<void> {
    this.isOver = true;
    const { tab, lender } = this;
    const left = lender.takeBack(this.detach(), this.cancelled);
    // Asked for now, so that the preset is back ahead of the session's next action.
    const restored = tab.session.tabs.has(tab.id) ? [lender.attach(), tab.filter.configure()] : [];
    await Promise.all([left, atMost(HANDOVER_MS, Promise.all(restored)).catch(ignoreRefusal)]);
  }

  async send(method: string, params: Params, child: SessionId): Promise<Params> {
    await this.attaching;
    if (method.startsWith("Input.")) await this.painted();
    if (this.isOver) throw new Failure("tab_missing", "the tab was released");
    this.guard.check(method, params, child);
    const call = (): Promise<Params> => this.call(method, params, child);
    if (child) return call();
    switch (method) {
      case "Page.captureScreenshot":
      case "Page.printToPDF":
        return withoutLayer(this.tab, call);
      case "Page.startScreencast":
        this.clientCasts = true;
        this.call("Page.stopScreencast").catch(ignoreRefusal);
        return call();
      case "Page.stopScreencast":
      case "Page.disable":
        return call().finally(() => this.keepAwake());
      default:
        return call();
    }
  }

  /** Chrome drops input until a document's first frame is drawn, and a picture waits for that. */
  private painted(): Promise<unknown> {
    const { navigations } = this.tab.location;
    if (this.paint?.navigations !== navigations) {
      const shot = this.call("Page.captureScreenshot", { format: "jpeg", quality: 0 }).catch(ignoreRefusal);
      // Behind the earlier wait, so that input keeps its order.
      this.paint = { navigations, done: ended(Promise.all([this.paint?.done, atMost(PAGE_MS, shot)])) };
    }
    return this.paint.done;
  }

  private async call(method: string, params: Params = {}, sessionId?: SessionId): Promise<Params> {
    return ((await chrome.debugger.sendCommand({ tabId: this.tab.id, sessionId }, method, params)) ?? {}) as Params;
  }

  deliver(method: string, params: Params, child: SessionId): void {
    if (method === "Page.javascriptDialogOpening") this.hasDialog = true;
    if (method === "Page.javascriptDialogClosed") this.hasDialog = false;
    if (method.startsWith("Page.screencast") && !this.clientCasts) return;
    if (method === "Target.attachedToTarget") {
      const { sessionId, targetInfo } = params as unknown as Protocol.Target.AttachedToTargetEvent;
      if (isExtensions(targetInfo.url)) {
        this.call("Runtime.runIfWaitingForDebugger", {}, sessionId).catch(ignoreRefusal);
        return;
      }
    }
    if (this.guard.observe(method, params, child)) this.borrower.hear(method, params, child);
  }

  lost(cancelled: boolean): void {
    this.cancelled = cancelled;
    this.attaching = undefined;
    this.forget();
    this.borrower.lost(cancelled);
  }

  private forget(): void {
    if (receivers.get(this.tab.id) === this) receivers.delete(this.tab.id);
    this.guard.reset();
    this.hasDialog = false;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(work);
    this.turn = ended(done);
    return done;
  }
}
