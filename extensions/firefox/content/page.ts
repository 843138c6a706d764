// Firefox's additions to the page engine: synthetic input, and the link to the hooks.

import type { ActionWatch } from "../../page/action-watch.ts";
import { nextTask } from "../../page/dom/platform.ts";
import { targetsNewTab } from "../../page/input/new-tabs.ts";
import type { Extras } from "../../page/serve.ts";
import { followFocus } from "../../page/synthetic/focus.ts";
import { Keyboard } from "../../page/synthetic/keyboard.ts";
import { Mouse } from "../../page/synthetic/mouse.ts";
import { Failure } from "../../shared/failure.ts";
import type { Point } from "../../shared/geometry.ts";
import type { DialogAnswer, KeyStep, MouseStep } from "../../shared/input-steps.ts";
import { type Answer, commands, failures, hookStatus, type PageReport, reports } from "../channel.ts";
import { PseudoStates } from "./pseudo-states.ts";

export class FirefoxPage implements Extras {
  private readonly closing = new AbortController();
  private readonly pointer: Mouse;
  private readonly styles: PseudoStates;
  private readonly keyboard = new Keyboard();
  private action: AbortController | undefined;
  private dispatching = false;
  private wasUsed = false;

  constructor(
    private readonly report: (message: PageReport) => void,
    private readonly watch: ActionWatch,
  ) {
    const { signal } = this.closing;
    this.styles = new PseudoStates(signal);
    this.pointer = new Mouse(
      signal,
      (click, target) => watch.clicked(click, target),
      (target) => this.styles.hover(target),
    );
    followFocus(signal, (focused) => this.styles.focus(focused));
    // Each is built anew: the page could forge a report.
    reports.listen((message) => {
      if ("dialog" in message) report({ dialog: message.dialog });
      else if ("popup" in message)
        report({ popup: { url: String(message.popup.url), isBlocked: message.popup.isBlocked } });
    }, signal);
    commands.send({ held: true });
    this.reportFinishedRequests(signal);
  }

  private reportFinishedRequests(signal: AbortSignal): void {
    const finished = (url: string, answer: Answer): void => {
      if (navigator.serviceWorker?.controller) this.report({ finished: { url, ...answer } });
    };
    failures.listen((url) => finished(String(url), { status: 0, hasFailed: true }), signal);
    const observer = new PerformanceObserver((list) => {
      for (const { name, responseStatus } of list.getEntries() as PerformanceResourceTiming[])
        finished(name, { status: responseStatus });
    });
    observer.observe({ type: "resource", buffered: true });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** A dialog keeps the script that opened it on the stack, and lets messages through meanwhile. */
  requireUsable(): void {
    const { running, waiting } = hookStatus.ask() ?? {};
    if (waiting || !(running || this.dispatching || document.currentScript || window.event)) return;
    const hint = "use handoff, so that the person can answer it; or navigate away";
    throw new Failure("dialog_open", "the page has a dialog open that Firefox lets no extension answer", hint);
  }

  close(): void {
    this.expect();
    commands.send({ held: false });
    this.closing.abort();
  }

  expect(answer?: DialogAnswer): void {
    this.action?.abort();
    this.action = answer && new AbortController();
    if (this.action) {
      const { signal } = this.action;
      const submitted = ({ target, defaultPrevented }: SubmitEvent): void => {
        const form = target as HTMLFormElement;
        if (!defaultPrevented && targetsNewTab(form))
          this.report({ popup: { url: URL.parse(form.getAttribute("action") ?? "", document.baseURI)?.href ?? "" } });
      };
      addEventListener("submit", submitted, { signal });
      const leaving = (event: NavigateEvent): void => {
        const unloads = event.cancelable && !event.destination.sameDocument && /^https?:/.test(event.destination.url);
        if (unloads && !answer?.accept && this.asksToStay()) event.preventDefault();
      };
      navigation.addEventListener("navigate", leaving, { signal });
    }
    commands.send({ acting: answer ?? null });
  }

  /** Firefox asks about unsaved work only after real input, so after synthetic input omw asks the page itself. */
  asksToStay(): boolean {
    if (!this.wasUsed) return false;
    const event = document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    const stays = !dispatchEvent(event) || Boolean(event.returnValue);
    if (stays) this.report({ dialog: { type: "beforeunload", message: "" } });
    return stays;
  }

  async mouse(point: Point, steps: MouseStep[]): Promise<void> {
    this.wasUsed ||= steps.some(({ type }) => type === "down");
    if (steps[0]?.type === "down" && !this.watch.mayPress(point)) return;
    for (const step of steps) await this.asOwnTask(() => this.pointer.perform(point, step));
    // A real move takes a frame, and by that the background tells whether the target holds still.
    if (steps.every(({ type }) => type === "move")) this.dispatch(() => commands.send({ tick: true }));
  }

  hasUnreadRules(): boolean {
    return this.styles.hasUnreadRules;
  }

  cancelDrag(): void {
    this.dispatch(() => this.pointer.cancelDrag());
  }

  async keys(steps: KeyStep[]): Promise<void> {
    this.wasUsed = true;
    for (const step of steps) await this.asOwnTask(() => this.keyboard.perform(step));
  }

  insertText(text: string): void {
    this.wasUsed = true;
    this.dispatch(() => document.execCommand("insertText", false, text));
  }

  /** Real events come in tasks of their own, between which frameworks render. */
  private async asOwnTask(work: () => void): Promise<void> {
    this.dispatch(work);
    await nextTask();
  }

  private dispatch(work: () => void): void {
    this.dispatching = true;
    try {
      work();
    } finally {
      this.dispatching = false;
    }
  }
}
