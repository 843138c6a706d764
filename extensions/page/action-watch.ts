// The part of the engine that follows one action: the input that arrives, the frames that pass, and what changes.

import type { UploadFile } from "../protocol.gen.ts";
import { Failure } from "../shared/failure.ts";
import type { Point } from "../shared/geometry.ts";
import type { Changes, ChangeTracker } from "./changes/change-tracker.ts";
import { FrameWait } from "./changes/frame-wait.ts";
import type { Mutations } from "./changes/mutations.ts";
import { rootElement } from "./dom/tree.ts";
import { giveFiles, isFileInput } from "./input/choices.ts";
import { InputMonitor, type Notice } from "./input/input-monitor.ts";
import { mention } from "./locate/locate.ts";
import type { Refs } from "./outline/refs.ts";
import { noteSecrets } from "./semantics/secrets.ts";
import type { Target } from "./target.ts";

export class ActionWatch {
  private readonly frameWait: FrameWait;
  private monitor: InputMonitor | undefined;

  constructor(
    private readonly target: Target,
    private readonly tracker: ChangeTracker,
    private readonly refs: Refs,
    private readonly mutations: Mutations,
    private readonly listener: { notify(notice: Notice): void; onTarget(element: Element): void },
  ) {
    this.frameWait = new FrameWait(mutations);
  }

  /** Where the page last heard the pointer during this action. */
  get pointerAt(): Point | undefined {
    return this.monitor?.pointerAt;
  }

  begin(observe: boolean): void {
    const { latest } = this.target;
    noteSecrets();
    this.monitor?.end();
    this.frameWait.forgetInput();
    this.monitor = new InputMonitor(this.listener.notify, () => this.frameWait.heardInput());
    if (latest) this.listener.onTarget(latest);
    const around = latest?.isConnected ? latest : rootElement();
    if (observe && around) this.tracker.prepare(around);
  }

  /** Input that is made in the page can ask this just before a press, and so never press the wrong element. */
  mayPress(point: Point): boolean {
    return this.monitor?.mayPress(point) ?? true;
  }

  guard(until: "press" | "release" = "release"): void {
    this.monitor?.guard(this.target.element, until);
  }

  /** Lets one frame pass, and says whether the page is still at work. */
  async tick(sinceInput = false): Promise<{ mutated: boolean; leaving: InputMonitor["leaving"] }> {
    const mutated = await this.frameWait.frame(sinceInput);
    this.monitor?.reviewCounts();
    return { mutated, leaving: this.monitor?.leaving };
  }

  nextMutation(): Promise<void> {
    return this.mutations.next();
  }

  end(budget: number): { url: string; changes?: Changes } {
    noteSecrets();
    if (this.monitor && this.target.latest) this.refs.renew(this.target.latest);
    this.monitor?.end();
    this.monitor = undefined;
    return { url: location.href, changes: budget > 0 ? this.tracker.changes(budget) : undefined };
  }

  /** Gives the files to the held input, or to the one whose chooser the action opened. */
  giveFiles(files: UploadFile[]): string[] {
    const input = this.monitor?.chooser ?? this.target.element;
    if (isFileInput(input)) return giveFiles(input, files);
    throw new Failure(
      "element_action_failed",
      `${mention(input)} opened no file chooser`,
      "select the file input itself",
    );
  }

  abandon(): void {
    this.monitor?.end();
  }
}
