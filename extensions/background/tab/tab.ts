import type { Notice } from "../../page/input/input-monitor.ts";
import type { NewTab } from "../../page/input/new-tabs.ts";
import type { Dialog, EmulateArgs } from "../../protocol.gen.ts";
import { Failure, ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { Signal } from "../../shared/signal.ts";
import { allows } from "../../shared/sites.ts";
import { atMost } from "../../shared/time.ts";
import { type LogKind, Logs } from "../logs/logs.ts";
import { ROUTE_ABORTED } from "../logs/routes.ts";
import { parseStack, SourceMaps } from "../logs/stacks.ts";
import { settings } from "../storage/settings.ts";
import { ActionEvents } from "./action-events.ts";
import { Attention, type AttentionLevel } from "./attention.ts";
import { driver, type TabDriver } from "./driver.ts";
import { MAIN_FRAME } from "./engine-port.ts";
import { Filter } from "./filter.ts";
import { FrameTree } from "./frame-tree.ts";
import { type Held, HeldInput } from "./held-input.ts";
import { TabLocation, type Whereabouts } from "./location.ts";
import { type Session, sessionChanged } from "./session.ts";
import { shareSecret } from "./site-secrets.ts";

const MISSED_KEPT = 5;

/** An action has clicked a link whose tab omw has to open. */
export const newTabWanted = new Signal<NewTab & { opener: Tab }>();

export type Device = Omit<EmulateArgs, "data" | "tabId" | "device"> & { userAgent?: string };

/** What of a tab outlives a restart of the background. */
export interface SavedTab {
  id: number;
  borrowed: boolean;
  attention: AttentionLevel;
  device?: Device;
  crashed: boolean;
  held: Partial<Held>;
  frame: number;
  logs: LogKind[];
}

/** How a tab is as a session takes it. */
export interface TabStart extends Partial<Whereabouts>, Partial<SavedTab> {
  id: number;
  borrowed: boolean;
  /** The tab whose page opened this one. */
  openerId?: number;
}

/** A tab that a session holds. Each of its parts owns its state; the tab lets work wait on them, and ends that work. */
export class Tab {
  readonly id: number;
  readonly borrowed: boolean;
  readonly openerId: number | undefined;
  readonly location: TabLocation;
  readonly attention: Attention;
  readonly held: HeldInput;
  readonly logs: Logs;
  /** Whether an earlier background held it, whose logs are gone. */
  readonly wasRestored: boolean;
  readonly frames: FrameTree;
  readonly filter = new Filter(this);
  readonly driver: TabDriver;
  private missedLines: string[] = [];
  private maps: { navigations: number; maps: SourceMaps } | undefined;
  private emulated: Device | undefined;
  private openDialog: Dialog | undefined;
  private watched: ActionEvents | undefined;
  private readonly waiters = new Set<() => void>();
  private readonly interrupts = new Set<(failure: Failure) => void>();
  private ended: Failure | undefined;

  constructor(
    readonly session: Session,
    start: TabStart,
  ) {
    const { url = "about:blank", fresh = false, discarded = false, crashed = false } = start;
    const save = (): void => sessionChanged.emit(session);
    this.id = start.id;
    this.borrowed = start.borrowed;
    this.openerId = start.openerId;
    this.location = new TabLocation({ url, fresh, discarded, crashed }, save);
    this.attention = new Attention(start.attention ?? "none", save);
    this.held = new HeldInput(start.held, save);
    this.logs = new Logs(start.borrowed ? Date.now() : 0, save, () => this.isHandedOff || settings.paused);
    this.wasRestored = start.logs !== undefined;
    this.frames = new FrameTree(this, start.frame ?? MAIN_FRAME, save);
    this.emulated = start.device;
    this.driver = driver.drive(this);
  }

  saved(): SavedTab {
    const { id, borrowed, attention, device, location, held, frames, logs } = this;
    return {
      id,
      borrowed,
      attention: attention.level,
      device,
      crashed: location.hasCrashed,
      held: held.saved(),
      frame: frames.selected,
      logs: logs.started,
    };
  }

  get url(): string {
    return this.location.url;
  }

  get isHandedOff(): boolean {
    const { handoff } = this.session.state;
    return handoff?.status === "waiting" && handoff.tabId === this.id;
  }

  /** What the session may know of the tab's page. */
  shown(page: { url?: string; title?: string }): { url: string; title: string } {
    return this.isHandedOff ? { url: "", title: "" } : this.session.access.shownPage(page);
  }

  /** What it emulates. */
  get device(): Device | undefined {
    return this.emulated;
  }

  /** Settings add up over calls. */
  addToDevice(change: Device): void {
    this.emulated = { ...this.emulated, ...change };
    sessionChanged.emit(this.session);
  }

  /** What has happened during the action under way, if there is one. */
  get events(): ActionEvents | undefined {
    return this.watched;
  }

  /** Starts collecting an action's events. `answer` is how its dialogs are answered. */
  watch(answer: DialogAnswer | undefined): ActionEvents {
    this.watched = new ActionEvents(
      answer,
      (url, inFrame) => (inFrame ? allows(this.session.access.listed, url) : this.session.access.mayLoad(url)),
      () => this.changed(),
    );
    return this.watched;
  }

  unwatch(events: ActionEvents): void {
    if (this.watched === events) this.watched = undefined;
  }

  /** Fails the work under way. Page actions are refused until the tab has a new page. */
  crash(): void {
    this.location.crashed();
    this.dialogClosed();
    this.interrupt(pageCrashed());
    this.frames.replaced(MAIN_FRAME);
  }

  requireAlive(): void {
    if (this.location.hasCrashed) throw pageCrashed();
  }

  /** Wakes whatever waits on this tab's state. */
  changed(): void {
    for (const waiter of this.waiters) waiter();
  }

  /** Waits for a condition on this tab's state, and tells whether it came true in time. */
  async until(condition: () => unknown, milliseconds: number): Promise<boolean> {
    if (condition()) return true;
    const { promise, resolve } = Promise.withResolvers<void>();
    const waiter = (): void => void (condition() && resolve());
    this.waiters.add(waiter);
    await atMost(milliseconds, this.interruptible(promise)).finally(() => {
      this.waiters.delete(waiter);
      resolve();
    });
    return Boolean(condition());
  }

  /** Fails as soon as the tab cannot finish the work: a dialog blocks it, or it is gone. */
  interruptible<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const obstacle = this.ended ?? (this.dialog && dialogOpen(this.dialog));
      if (obstacle) reject(obstacle);
      this.interrupts.add(reject);
      work.then(resolve, reject).finally(() => this.interrupts.delete(reject));
    });
  }

  interrupt(failure: Failure): void {
    for (const reject of this.interrupts) reject(failure);
    this.interrupts.clear();
  }

  requireNoDialog(): void {
    if (this.dialog) throw dialogOpen(this.dialog);
  }

  /** A dialog that is open and unanswered. */
  get dialog(): Dialog | undefined {
    return this.openDialog;
  }

  /** `source` is the address of the document that asks. */
  dialogOpened(asked: Dialog, source = this.url): void {
    const isSeen = this.session.access.maySee(source);
    const dialog = isSeen ? asked : { ...asked, message: "" };
    const answer = isSeen ? this.events?.takeAnswer(dialog) : undefined;
    if (answer) this.driver.dialogs.answer(answer).catch(ignoreUnreachable);
    else {
      this.openDialog = dialog;
      this.interrupt(dialogOpen(dialog));
    }
    this.events?.dialogOpened(dialog);
    this.changed();
  }

  dialogClosed(): void {
    this.openDialog = undefined;
  }

  noticed(notice: Notice, frameId: number): void {
    if ("secret" in notice) shareSecret(this.session, notice.secret, notice.origin);
    else if (this.isHandedOff || (!this.frames.connected.some(({ id }) => id === frameId) && "missed" in notice))
      return;
    else if ("logged" in notice) this.heardLogged(notice);
    else if ("newTab" in notice) newTabWanted.emit({ opener: this, ...notice.newTab });
    else if ("missed" in notice)
      this.missedLines = [...new Set(this.missedLines).add(notice.missed)].slice(-MISSED_KEPT);
    else if (frameId === MAIN_FRAME || !("lastPage" in notice)) this.events?.noticed(notice);
  }

  private heardLogged({ logged, dropped, source }: Extract<Notice, { logged: unknown }>): void {
    const log = this.driver.logging.hearsConsole?.() ? undefined : this.logs.console;
    if (log) log.dropped += dropped;
    for (const { stack, thrown, ...entry } of logged) {
      const message = { ...entry, calls: parseStack(stack), source };
      if (entry.level === "request") this.events?.errors.askedFor(entry.text, message.calls);
      else log?.add(message);
      if (thrown === "own") this.events?.errors.threw(message);
    }
  }

  /** The maps of the present document. */
  get sourceMaps(): SourceMaps {
    const { navigations } = this.location;
    if (this.maps?.navigations !== navigations) this.maps = { navigations, maps: new SourceMaps() };
    return this.maps.maps;
  }

  /** The lines of the messages that came and went while the session was not looking. */
  get missed(): readonly string[] {
    return this.missedLines;
  }

  takeMissed(): string[] {
    return this.missedLines.splice(0);
  }

  requestEnded(id: string, given?: string): void {
    const error = this.logs.network?.exchanges.get(id)?.route?.abort ? ROUTE_ABORTED : given;
    this.logs.network?.end(id, error);
    this.events?.requestEnded(id, error);
  }

  /** Stops all work on the tab. */
  async end(why: Failure): Promise<void> {
    this.frames.close();
    this.filter.close();
    this.ended = why;
    this.interrupt(why);
    await this.driver.release().catch(ignoreRefusal);
  }
}

function pageCrashed(): Failure {
  return new Failure("browser_error", "the page has crashed", "reload it, or navigate");
}

function dialogOpen({ type, message }: Dialog): Failure {
  return new Failure(
    "dialog_open",
    `a ${type} dialog is open: ${JSON.stringify(message)}`,
    "answer it with the dialog action",
  );
}
