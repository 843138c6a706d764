import type { ActionName, Dialog, EmulateArgs } from "../../protocol.gen.ts";
import { Failure } from "../../shared/failure.ts";
import type { Point } from "../../shared/geometry.ts";
import type { Button } from "../../shared/input-steps.ts";
import type { Modifier } from "../../shared/keys.ts";
import { allows } from "../../shared/sites.ts";
import { atMost, ignore } from "../../shared/time.ts";
import type { ActionEvents } from "./action-events.ts";
import { driver, type TabDriver } from "./driver.ts";
import { MAIN_FRAME } from "./engine-port.ts";
import { Filter } from "./filter.ts";
import { FrameTree } from "./frame-tree.ts";
import type { ConsoleLog, NetworkLog } from "./logs.ts";
import type { Reader } from "./reader.ts";
import type { Session } from "./session.ts";

export interface Request {
  id: string;
  url: string;
  /** `data` is what a script asked for, whose answer may change the page. */
  kind: "main document" | "document" | "data" | "other";
}

export type Device = Omit<EmulateArgs, "data" | "tabId">;

/** What of a tab outlives a restart of the background. */
export interface SavedTab
  extends Pick<Tab, "id" | "borrowed" | "attention" | "device" | "crashed" | "heldButtons" | "heldModifiers"> {
  frame: number;
  /** Where a held button is. */
  pointer?: Point;
  recordings: ("console" | "network")[];
}

/** A tab that a session holds. */
export class Tab {
  readonly frames = new FrameTree(this);
  readonly filter = new Filter(this);
  readonly driver: TabDriver;
  url = "about:blank";
  /** The tab whose page opened this one. */
  openerId: number | undefined;
  /** Whether the session has put it in front of the person, or the person has gone to it themselves. */
  attention: "none" | "shown" | "used" = "none";
  /** Set while the session is bringing it to the front. */
  beingShown = false;
  /** Whether it still shows the blank page that it was opened with. */
  fresh = false;
  /** Whether the main frame has set out for another document and not yet arrived. */
  navigating = false;
  /** Grows when a navigation of the main frame begins or commits. */
  navigations = 0;
  /** Whether the browser has unloaded it to save memory. */
  discarded = false;
  /** Whether its page's process has ended, until it has a new page. */
  crashed = false;
  /** What it emulates. */
  device: Device | undefined;
  /** The action that is running in it. */
  action: ActionName | undefined;
  watch: ActionEvents | undefined;
  /** A dialog that is open and unanswered. */
  dialog: Dialog | undefined;
  console: ConsoleLog | undefined;
  network: NetworkLog | undefined;
  /** Paged output that may be continued, by kind. */
  readonly readers = new Map<string, Reader>();
  pointer: Point = { x: 0, y: 0 };
  heldButtons: Button[] = [];
  heldModifiers: Modifier[] = [];
  private readonly waiters = new Set<() => void>();
  private readonly interrupts = new Set<(failure: Failure) => void>();
  private ended: Failure | undefined;

  constructor(
    readonly id: number,
    readonly session: Session,
    readonly borrowed: boolean,
  ) {
    this.driver = driver.drive(this);
  }

  get isHandedOff(): boolean {
    const { handoff } = this.session.state;
    return handoff?.status === "waiting" && handoff.tabId === this.id;
  }

  saved(): SavedTab {
    const { id, borrowed, attention, device, crashed, heldButtons, heldModifiers } = this;
    const recordings = (["console", "network"] as const).filter((kind) => this[kind]);
    const pointer = heldButtons.length ? this.pointer : undefined;
    const frame = this.frames.selected;
    return { id, borrowed, attention, device, crashed, heldButtons, heldModifiers, pointer, frame, recordings };
  }

  async resume({ frame, pointer = this.pointer, recordings: _, ...fields }: SavedTab): Promise<void> {
    Object.assign(this, fields, { pointer });
    this.frames.selected = frame;
    await Promise.all([this.filter.configure(), this.device && this.driver.attach()]);
  }

  /** Fails the work under way. Page actions are refused until the tab has a new page. */
  crash(): void {
    Object.assign(this, { crashed: true, navigating: false, dialog: undefined });
    this.interrupt(pageCrashed());
    this.frames.replaced(MAIN_FRAME);
  }

  requireAlive(): void {
    if (this.crashed) throw pageCrashed();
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

  dialogOpened(dialog: Dialog): void {
    if (this.watch) this.watch.dialog = dialog;
    if (this.watch?.answer) {
      this.driver.dialogs.answer(this.watch.answer).catch(ignore);
    } else {
      this.dialog = dialog;
      this.interrupt(dialogOpen(dialog));
    }
    this.changed();
  }

  requestBegan({ id, url, kind }: Request): void {
    const { watch } = this;
    if (!watch || kind === "other") return;
    watch.requests.add(id);
    watch.requestsBegun++;
    watch.urls.add(url);
    if (kind === "main document") watch.document = { id, url };
    // A frame of the next page is not the action's doing, and may be heard of before that page's arrival.
    const isActions = kind === "main document" || (kind === "document" && !watch.committed && !watch.document);
    if (isActions && !allows(this.session.sites, url)) watch.refused = url;
    this.changed();
  }

  responseBegan(id: string, status: number, isEndless: boolean): void {
    if (this.watch?.document?.id === id) this.watch.document.status = status;
    if (isEndless) this.watch?.requests.delete(id);
    this.changed();
  }

  requestEnded(id: string, error?: string): void {
    const exchange = this.network?.exchanges.get(id);
    if (exchange) Object.assign(exchange, { complete: true, error });
    if (this.watch?.document?.id === id) this.watch.document.error = error;
    this.watch?.requests.delete(id);
    this.changed();
  }

  /** Stops all work on the tab. */
  async end(why: Failure): Promise<void> {
    this.frames.close();
    this.filter.close();
    this.ended = why;
    this.interrupt(why);
    await this.driver.release().catch(ignore);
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
