// What every input action shares: watching the tab, waiting until it is quiet, and reporting what the input set off.

import type { Effects, Input } from "../../protocol.gen.ts";
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { joinNotes } from "../../shared/gaps.ts";
import { blocked } from "../../shared/sites.ts";
import { atMost, Deadline } from "../../shared/time.ts";
import { filmAim, isFilmed } from "../film/filming.ts";
import { isInFront } from "../person/foreground.ts";
import { pauseInTyping } from "../person/typing.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { DocumentGone, type Frame, MAIN_FRAME, unlessDocumentGone } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import { boxesToTop } from "./annotate.ts";
import { errorPageCause, navigationFailed } from "./arrival.ts";
import type { Command } from "./command.ts";
import { downloadOf } from "./downloads.ts";
import { errorsOf, requireRouted } from "./errors.ts";
import { answerFor, holdsDraft, landing } from "./navigation.ts";
import { briefOf, type Outcome, outcomeIn, promptNote } from "./outcome.ts";
import { fencePopups } from "./popups.ts";
import { drawn, SETTLE_MS, settle } from "./settle.ts";

/** An action waits no longer for the frames beside its target. */
const FRAMES_MS = 200;

const COPIED_LIMIT = 20_000;

const POPUP_NOTE =
  "navigate to popupUrl with newTab; if the popup must talk to this page, hand off so that the person can allow popups for the site";

export class InputAction {
  readonly events: ActionEvents;
  /** False once the action has used a synthetic event in place of a real one. */
  trusted: boolean;
  /** Whether the reply gives the value of the action's element, so that `changes` need not. */
  readsBack = false;
  private readonly entered = new Set<Frame>();
  /** The frames in view that the input may change, or send elsewhere. */
  private readonly beside: Frame[] = [];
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
    return !this.tab.driver.input.trusted || this.events.notices.heard(...events) || this.events.hasNewDocument;
  }

  /** Waits for quiet, then says whether the input arrived. A busy page's notice can be late, but not later than its next answer. */
  async confirms(...events: string[]): Promise<boolean> {
    await this.settle();
    if (!this.arrived(...events))
      await Promise.all([...this.entered].map(({ page }) => page.document.responds().catch(unlessDocumentGone)));
    return this.arrived(...events);
  }

  /** Starts watching a frame, around the element that it holds. */
  async enter(frame: Frame, hasTarget = true): Promise<void> {
    if (this.entered.has(frame)) return;
    // What is done in a frame often shows in the page around it.
    if (frame.id !== MAIN_FRAME)
      this.tab.frames
        .main()
        .then((main) => (this.events === this.tab.events ? this.enter(main, false) : undefined))
        .catch(ignoreUnreachable);
    this.entered.add(frame);
    this.tab.driver.dialogs.expect?.(frame, this.events.answer ?? { accept: false });
    const tokens = await frame.page.action.begin(this.options.observe, hasTarget).catch((error) => {
      // An earlier call of the same message failed, so this one did not run.
      if (!(error instanceof DocumentGone || hasCode(error, "dialog_open"))) this.entered.delete(frame);
      throw error;
    });
    const prepare = async (token: number): Promise<void> => {
      const child = await this.tab.frames.child(frame, token);
      this.beside.push(child);
      await child.page.action.prepare();
    };
    await atMost(FRAMES_MS, Promise.all(tokens.map((token) => prepare(token).catch(ignoreUnreachable))));
  }

  /** Waits for a frame's work, and reports what has changed there since the session last looked. */
  follow(frame: Frame): void {
    this.entered.add(frame);
  }

  /** Sends input. The document may end before it answers, and that is no failure. */
  async send(input: () => Promise<unknown>): Promise<void> {
    if (!this.command.dispatched && isFilmed(this.tab.session)) await this.showAim();
    this.command.dispatch();
    this.unsettled++;
    this.settled = undefined;
    await this.tab.interruptible(input()).catch(unlessDocumentGone);
  }

  private async showAim(): Promise<void> {
    const [frame] = this.entered;
    const box = await frame?.page.pointing
      .box()
      .catch((error) => (hasCode(error, "element_missing") ? undefined : ignoreUnreachable(error)));
    const [target] = frame && box ? await boxesToTop(frame, [box]) : [];
    await filmAim(this.tab, this.command.action, target);
  }

  /** Waits until what the input began has ended. */
  async settle(): Promise<void> {
    if (this.settled !== undefined) return;
    const navigation = new Deadline(this.command.timeToWait());
    const work = new Deadline(Math.min(SETTLE_MS, navigation.left));
    // Of several inputs, the page may not have shown the last to the engine.
    const sinceInput = this.unsettled === 1;
    this.unsettled = 0;
    this.settled = false;
    this.settled = await settle(this.tab, this.events, [...this.entered], { work, navigation, sinceInput });
  }

  /** The same, after something other than input has stirred the page. */
  settleAgain(): Promise<void> {
    this.settled = undefined;
    return this.settle();
  }

  /** Sends keys that only look at a control, once the page is quiet. What they set off is not the action's work. */
  async probe<T>(frame: Frame, look: () => Promise<T>): Promise<T> {
    await this.settle();
    const { settled } = this;
    const seen = await look();
    await frame.page.action.tick();
    this.settled = settled;
    this.unsettled = 0;
    return seen;
  }

  /** Reads a control once the page is quiet. Nothing if the input took the page elsewhere. */
  async readBack<T>(read: () => Promise<T>): Promise<T | undefined> {
    await this.settle();
    return read().catch(unlessDocumentGone);
  }

  async effects(): Promise<Effects> {
    await this.settle();
    const { tab, events } = this;
    const { refusals, url = tab.url, ...page } = (await this.nextPage()) ?? (await this.leave(this.options.observe));
    if (events.refusedPageOrFrame) throw blocked(events.refusedPageOrFrame);
    requireRouted(events);
    if (events.notices.keptDraft) throw holdsDraft(events.notices.keptDraft);
    if (refusals.length)
      throw new Failure(
        "element_action_failed",
        `the browser did not send the form:\n${refusals.join("\n")}`,
        "correct that, and send it again",
      );
    const popup = events.popup && tab.session.tabs.get(events.popup.id);
    const { access } = tab.session;
    if (events.notices.copied !== undefined) tab.session.copied = events.notices.copied;
    return {
      trusted: this.trusted && tab.driver.input.trusted,
      ...page,
      settled: this.settled ? undefined : false,
      url: events.hasNewDocument || url !== this.startUrl ? access.shown(url) : undefined,
      errors: await errorsOf(this.command, tab, events),
      dialog: events.dialog,
      openedTab: popup && { tabId: popup.id, url: access.shown(popup.url) },
      blocked: events.wasFiltered || undefined,
      popupBlocked: events.wasPopupBlocked || undefined,
      popupUrl: events.blockedPopupUrl,
      download: await downloadOf(events, this.command),
      copied: events.notices.copied && tab.session.masker.abridge(events.notices.copied, COPIED_LIMIT),
      fileChooser: events.notices.sawChooser || undefined,
      note: joinNotes(
        tab.driver.input.shortfall,
        promptNote(events.notices.prompts),
        events.blockedPopupUrl && POPUP_NOTE,
        page.note,
      ),
    };
  }

  /** The document that the input led to, if it led to one. Throws if that is an error page of the browser's. */
  private async nextPage(): Promise<(Outcome & Pick<Effects, "status">) | undefined> {
    const { tab, events, command, options } = this;
    requireRouted(events);
    const failure = errorPageCause(tab, events);
    if (!events.hasNewDocument && !events.wantsPassword && !failure) return undefined;
    const { url, status = 0, load, note } = await landing(command, tab, events, options.observe);
    if (!load && !note && (failure || status >= 400))
      throw navigationFailed(events, status >= 400 ? `the server answered ${status}, with no page` : String(failure));
    await this.leave(false);
    const brief = options.observe ? await briefOf(command, tab, events.notices.lastPage) : {};
    return {
      refusals: [],
      url,
      status: status >= 400 ? status : undefined,
      ...brief,
      note: joinNotes(note, brief.note),
    };
  }

  /** Stops watching, and collects the changes of every frame that the session has looked at. */
  async leave(observe: boolean): Promise<Outcome> {
    const { tab, events, command, readsBack } = this;
    const frames = new Set([...this.entered, ...(observe ? tab.frames.connected : [])]);
    const left = observe
      ? [...this.entered, ...this.beside].find(({ id, gone }) => gone && id !== MAIN_FRAME)
      : undefined;
    for (const frame of this.entered) tab.driver.dialogs.expect?.(frame, undefined);
    this.entered.clear();
    const successor = left && (await tab.frames.get(left.id).catch(ignoreUnreachable));
    if (successor) await drawn(events, successor, new Deadline(Math.min(SETTLE_MS, command.deadline.left / 4)));
    tab.unwatch(events);
    const outcome = await outcomeIn(command, frames, { observe, readsBack });
    return { ...outcome, ...(successor && (await briefOf(command, successor, []))) };
  }
}

/** After a popup has closed itself, the session is back in the tab that opened it, which has been told the result. */
async function backInOpener(command: Command, popup: Tab, options: Input): Promise<Partial<Effects>> {
  const opener = command.session.tabs.get(popup.openerId ?? -1);
  if (!opener || opener !== command.session.current || opener.events || opener.isHandedOff) return {};
  await opener.driver.wake();
  const action = new InputAction(command, opener, options);
  try {
    // Entering would take the page as it is now for how it was.
    action.follow(await opener.frames.main());
    return await action.effects();
  } finally {
    opener.unwatch(action.events);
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
  if (isInFront(tab.id)) await pauseInTyping(tab, new Deadline(command.deadline.left / 2));
  await Promise.all([
    tab.interruptible(tab.driver.input.ready(options.dialog === "accept")),
    tab.interruptible(tab.held.released),
    fencePopups(tab.session),
  ]);
  if (tab.session.state.routes?.length) await tab.filter.configure().then(() => tab.filter.requireRoutes());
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
      return {
        ...nothingRead,
        ...(await backInOpener(command, tab, options).catch(ignoreUnreachable)),
        trusted,
        tabClosed: true,
      };
    throw error;
  } finally {
    void fencePopups(tab.session);
  }
}
