// What every input action shares: watching the tab, waiting until it is quiet, and reporting what the input set off.

import type { Download, Effects, Input } from "../../protocol.gen.ts";
import { hasCode } from "../../shared/failure.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { blocked } from "../../shared/sites.ts";
import { atMost, Deadline, ignore } from "../../shared/time.ts";
import { ActionEvents } from "../tab/action-events.ts";
import { DocumentGone, type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";
import { finishedDownload } from "./downloads.ts";
import { fencePopups } from "./popups.ts";

const SETTLE_MS = 1000;
const CHANGES_LIMIT = 2000;
const MORE_CHANGES = "… more changed; take a snapshot";
/** A line with a ref is never shorter than this, which bounds the refs that a report can need. */
const SHORTEST_LINE = 8;
const DOWNLOAD_MS = 10_000;

export function answerFor({ dialog, promptText }: Pick<Input, "dialog" | "promptText">): DialogAnswer | undefined {
  return dialog && { accept: dialog === "accept", promptText };
}

export async function downloadOf(watch: ActionEvents, command: Command): Promise<Download | undefined> {
  if (watch.downloadId === undefined) return undefined;
  const { filename, state } = await finishedDownload(watch.downloadId, Math.min(DOWNLOAD_MS, command.timeToWait()));
  return { path: filename, complete: state === "complete" ? undefined : false };
}

export class InputAction {
  readonly watch: ActionEvents;
  /** False once the action has used a synthetic event in place of a real one. */
  trusted: boolean;
  private readonly entered = new Set<Frame>();
  private readonly startUrl: string;
  private settled: boolean | undefined;
  /** How many inputs were sent since the last frame that was waited for. */
  private unsettled = 0;
  private budget: Deadline | undefined;

  constructor(
    readonly command: Command,
    readonly tab: Tab,
    private readonly options: Input,
  ) {
    this.watch = new ActionEvents(answerFor(options));
    this.trusted = tab.driver.input.trusted;
    this.startUrl = tab.url;
    tab.watch = this.watch;
  }

  /** Whether the input reached the page. Synthetic input is made there, so it cannot get lost on the way. */
  arrived(...events: string[]): boolean {
    // A document that the input ended may not have got its notice out.
    return !this.tab.driver.input.trusted || this.watch.heard(...events) || this.watch.committed;
  }

  /** Waits for quiet, then says whether the input arrived. A busy page's notice can be late, but not later than its next answer. */
  async confirms(...events: string[]): Promise<boolean> {
    await this.settle();
    if (!this.arrived(...events))
      await Promise.all([...this.entered].map(({ page }) => page.document.responds().catch(unlessDocumentGone)));
    return this.arrived(...events);
  }

  /** Starts watching a frame, around the element that it holds. */
  async enter(frame: Frame): Promise<void> {
    if (this.entered.has(frame)) return;
    this.entered.add(frame);
    this.tab.driver.dialogs.expect?.(frame, this.watch.answer ?? { accept: false });
    await frame.page.action.begin(this.options.observe).catch((error) => {
      // An earlier call of the same message failed, so this one did not run.
      if (!(error instanceof DocumentGone || hasCode(error, "dialog_open"))) this.entered.delete(frame);
      throw error;
    });
  }

  /** Sends input. The document may end before it answers, and that is no failure. */
  async send(input: () => Promise<unknown>): Promise<void> {
    this.command.dispatch();
    this.unsettled++;
    this.settled = undefined;
    this.budget = undefined;
    await this.tab.interruptible(input()).catch(unlessDocumentGone);
  }

  /** Waits, for a second at most, until frames pass with no mutation and the requests that the input began are over. */
  async settle(): Promise<void> {
    if (this.settled !== undefined) return;
    const { tab, watch } = this;
    this.budget ??= new Deadline(Math.min(SETTLE_MS, this.command.timeToWait()));
    const { budget } = this;
    const hasLeft = (): boolean =>
      watch.committed || watch.downloadId !== undefined || watch.refused !== undefined || watch.filtered;
    const isNavigationOver = (): boolean =>
      hasLeft() || watch.sameDocument || (watch.navigationError !== undefined && !watch.expectsDownload);
    let requestsSeen = 0;
    for (this.settled = false; budget.left > 0 && !this.settled; ) {
      const live = [...this.entered].filter((frame) => !frame.gone);
      // Of several inputs, the page may not have shown the last to the engine.
      const sinceInput = this.unsettled === 1;
      this.unsettled = 0;
      const ticks = await atMost(
        budget.left,
        Promise.all(live.map((frame) => frame.page.action.tick(sinceInput).catch(unlessDocumentGone))),
      );
      if (!ticks) return;
      const leaving = ticks.map((tick, index) =>
        live[index]?.id === MAIN_FRAME || tick?.leaving === "download" ? tick?.leaving : undefined,
      );
      watch.expectsDownload ||= leaving.includes("download");
      const mainIsGone = [...this.entered].some((frame) => frame.gone && frame.id === MAIN_FRAME);
      if (watch.expectsDownload && !(await tab.until(hasLeft, budget.left))) return;
      if ((watch.began || mainIsGone || leaving.includes("page")) && !(await tab.until(isNavigationOver, budget.left)))
        return;
      if (watch.committed) return this.settleInNewDocument(budget);
      if (watch.expectsPopup && !(await tab.until(() => watch.popup ?? (watch.popupBlocked || hasLeft()), budget.left)))
        return;
      if (!hasLeft() && !(await tab.until(() => watch.requests.size === 0 || hasLeft(), budget.left))) return;
      this.settled = !ticks.some((tick) => tick?.mutated) && watch.requestsBegun === requestsSeen;
      requestsSeen = watch.requestsBegun;
    }
    const { popup } = watch;
    // A popup that turns out to be a download closes itself.
    if (popup)
      await popup
        .until(() => !popup.fresh || popup.url === "about:blank", budget.left)
        .catch(() => tab.until(hasLeft, budget.left));
  }

  private async settleInNewDocument(budget: Deadline): Promise<void> {
    const parsed = async (): Promise<boolean> => {
      await (await this.tab.frames.main()).page.document.loaded("domcontentloaded");
      return true;
    };
    this.settled =
      (await atMost(
        budget.left,
        parsed().catch((error) => !(error instanceof DocumentGone)),
      )) === true;
  }

  async effects(): Promise<Effects> {
    await this.settle();
    const { tab, watch } = this;
    const { url = tab.url, changes } = await this.leave(this.options.observe && !watch.committed);
    if (watch.refused) throw blocked(watch.refused);
    const popup = watch.popup && tab.session.tabs.get(watch.popup.id);
    return {
      trusted: this.trusted,
      changes,
      settled: this.settled ? undefined : false,
      url: watch.committed || url !== this.startUrl ? url : undefined,
      dialog: watch.dialog,
      openedTab: popup && { tabId: popup.id, url: popup.url },
      blocked: (watch.filtered && !watch.committed) || undefined,
      popupBlocked: watch.popupBlocked || undefined,
      download: await downloadOf(watch, this.command),
      fileChooser: watch.sawChooser || undefined,
    };
  }

  /** Stops watching, and collects the changes of every frame that the session has looked at. */
  async leave(observe: boolean): Promise<{ url?: string; changes?: string }> {
    const frames = new Set([...this.entered, ...(observe ? this.tab.frames.connected : [])]);
    for (const frame of this.entered) this.tab.driver.dialogs.expect?.(frame, undefined);
    this.entered.clear();
    if (this.tab.watch === this.watch) this.tab.watch = undefined;
    let url: string | undefined;
    let lines: string[] | undefined;
    let more = false;
    for (const frame of frames) {
      const room = observe ? Math.max(1, CHANGES_LIMIT - MORE_CHANGES.length - 1 - (lines?.join("\n").length ?? 0)) : 0;
      const ending = frame
        .leasing(Math.ceil(room / SHORTEST_LINE))
        .action.end(room)
        .catch(ignore);
      const report = await atMost(Math.min(SETTLE_MS, this.command.deadline.left / 2), ending);
      if (frame.id === MAIN_FRAME && !this.watch.committed) url = report?.url;
      if (report?.changes) lines = [...(lines ?? []), ...report.changes.lines];
      more ||= report ? report.changes?.more === true : observe && !frame.gone && frame.id === MAIN_FRAME;
    }
    return { url, changes: more ? [...(lines ?? []), MORE_CHANGES].join("\n") : lines?.join("\n") };
  }
}

function unlessDocumentGone(error: unknown): undefined {
  if (error instanceof DocumentGone) return undefined;
  throw error;
}

/**
 * Runs an input action and adds its effects to its result. If the input raises a dialog that stays open, the page
 * cannot be read back, and the dialog is the whole result.
 */
export async function act<Result extends object>(
  command: Command,
  options: Input,
  body: (action: InputAction) => Promise<Result>,
): Promise<Effects & Partial<Result>> {
  const tab = command.tab(options);
  await Promise.all([tab.interruptible(tab.driver.wake()), fencePopups(tab.session)]);
  const action = new InputAction(command, tab, options);
  try {
    const result = await body(action);
    return { ...(await action.effects()), ...result };
  } catch (error) {
    void action.leave(false);
    const { trusted } = action;
    const nothingRead: Partial<Result> = {};
    if (command.dispatched && tab.dialog && hasCode(error, "dialog_open"))
      return { ...nothingRead, trusted, dialog: tab.dialog };
    // The input did its work if it closed the tab, as the button of a sign-in popup does.
    if (command.dispatched && hasCode(error, "tab_missing") && !command.session.closed)
      return { ...nothingRead, trusted, tabClosed: true };
    throw error;
  } finally {
    void fencePopups(tab.session);
  }
}
