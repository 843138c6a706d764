// What every input action shares: watching the tab, waiting until it is quiet, and reporting what the input set off.

import type { Download, Effects, Input } from "../../protocol.gen.ts";
import { hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { blocked } from "../../shared/sites.ts";
import { atMost, Deadline } from "../../shared/time.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { DocumentGone, type Frame, MAIN_FRAME, unlessDocumentGone } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";
import { finishedDownload } from "./downloads.ts";
import { fencePopups } from "./popups.ts";
import { settle } from "./settle.ts";

const SETTLE_MS = 1000;
const CHANGES_LIMIT = 2000;
const MORE_CHANGES = "… more changed; take a snapshot";
/** A line with a ref is never shorter than this, which bounds the refs that a report can need. */
const SHORTEST_LINE = 8;
const DOWNLOAD_MS = 10_000;

export function answerFor({ dialog, promptText }: Pick<Input, "dialog" | "promptText">): DialogAnswer | undefined {
  return dialog && { accept: dialog === "accept", promptText };
}

export async function downloadOf(events: ActionEvents, command: Command): Promise<Download | undefined> {
  if (events.downloadId === undefined) return undefined;
  const { filename, state } = await finishedDownload(events.downloadId, Math.min(DOWNLOAD_MS, command.timeToWait()));
  return { path: filename, complete: state === "complete" ? undefined : false };
}

export class InputAction {
  readonly events: ActionEvents;
  /** False once the action has used a synthetic event in place of a real one. */
  trusted: boolean;
  private readonly entered = new Set<Frame>();
  private readonly startUrl: string;
  private settled: boolean | undefined;
  /** How many inputs were sent since the last frame that was waited for. */
  private unsettled = 0;

  constructor(
    readonly command: Command,
    readonly tab: Tab,
    private readonly options: Input,
  ) {
    this.events = tab.watch(answerFor(options));
    this.trusted = tab.driver.input.trusted;
    this.startUrl = tab.url;
  }

  /** Whether the input reached the page. Synthetic input is made there, so it cannot get lost on the way. */
  arrived(...events: string[]): boolean {
    // A document that the input ended may not have got its notice out.
    return !this.tab.driver.input.trusted || this.events.heard(...events) || this.events.hasNewDocument;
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
    this.tab.driver.dialogs.expect?.(frame, this.events.answer ?? { accept: false });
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
    await this.tab.interruptible(input()).catch(unlessDocumentGone);
  }

  /** Waits, for a second at most, until frames pass with no mutation and the requests that the input began are over. */
  async settle(): Promise<void> {
    if (this.settled !== undefined) return;
    const budget = new Deadline(Math.min(SETTLE_MS, this.command.timeToWait()));
    // Of several inputs, the page may not have shown the last to the engine.
    const sinceInput = this.unsettled === 1;
    this.unsettled = 0;
    this.settled = false;
    this.settled = await settle(this.tab, this.events, [...this.entered], budget, sinceInput);
  }

  async effects(): Promise<Effects> {
    await this.settle();
    const { tab, events } = this;
    const { url = tab.url, changes } = await this.leave(this.options.observe && !events.hasNewDocument);
    if (events.refusedUrl) throw blocked(events.refusedUrl);
    const popup = events.popup && tab.session.tabs.get(events.popup.id);
    return {
      trusted: this.trusted,
      changes,
      settled: this.settled ? undefined : false,
      url: events.hasNewDocument || url !== this.startUrl ? url : undefined,
      dialog: events.dialog,
      openedTab: popup && { tabId: popup.id, url: popup.url },
      blocked: events.wasFiltered || undefined,
      popupBlocked: events.wasPopupBlocked || undefined,
      download: await downloadOf(events, this.command),
      fileChooser: events.sawChooser || undefined,
    };
  }

  /** Stops watching, and collects the changes of every frame that the session has looked at. */
  async leave(observe: boolean): Promise<{ url?: string; changes?: string }> {
    const frames = new Set([...this.entered, ...(observe ? this.tab.frames.connected : [])]);
    for (const frame of this.entered) this.tab.driver.dialogs.expect?.(frame, undefined);
    this.entered.clear();
    this.tab.unwatch(this.events);
    let url: string | undefined;
    let lines: string[] | undefined;
    let more = false;
    for (const frame of frames) {
      const room = observe ? Math.max(1, CHANGES_LIMIT - MORE_CHANGES.length - 1 - (lines?.join("\n").length ?? 0)) : 0;
      const ending = frame
        .leasing(Math.ceil(room / SHORTEST_LINE))
        .action.end(room)
        .catch(ignoreUnreachable);
      const report = await atMost(Math.min(SETTLE_MS, this.command.deadline.left / 2), ending);
      if (frame.id === MAIN_FRAME && !this.events.hasNewDocument) url = report?.url;
      if (report?.changes) lines = [...(lines ?? []), ...report.changes.lines];
      more ||= report ? report.changes?.more === true : observe && !frame.gone && frame.id === MAIN_FRAME;
    }
    return { url, changes: more ? [...(lines ?? []), MORE_CHANGES].join("\n") : lines?.join("\n") };
  }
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
