// The part of the engine that follows one action: the input that arrives, the frames that pass, and what changes.

import type { UploadFile } from "../protocol.gen.ts";
import { Failure } from "../shared/failure.ts";
import type { Point } from "../shared/geometry.ts";
import type { Changes, ChangeTracker } from "./changes/change-tracker.ts";
import { FrameWait } from "./changes/frame-wait.ts";
import { Motion } from "./changes/motion.ts";
import type { Mutations } from "./changes/mutations.ts";
import { frameToken } from "./dom/frames.ts";
import { rootElement } from "./dom/tree.ts";
import { giveFiles, isFileInput } from "./input/choices.ts";
import { InputMonitor, type Notice } from "./input/input-monitor.ts";
import { Validation } from "./input/validation.ts";
import { mention } from "./locate/locate.ts";
import { acting } from "./main-world/channel.ts";
import { workStatus } from "./main-world/work.ts";
import type { Refs } from "./outline/refs.ts";
import { isOnScreen } from "./outline/viewport.ts";
import { noteSecrets } from "./semantics/secrets.ts";
import type { Target } from "./target.ts";

/** What a frame of the page showed about the action's work. */
export interface Tick {
  /** Whether the action changed the document in it. */
  mutated: boolean;
  /** Whether a timer, a request or an animation that the action began has yet to end. */
  isPending: boolean;
  /** Whether a spinner or a progress bar says so. */
  showsBusy: boolean;
  /** The addresses of the requests that are not the action's doing. */
  unrelated: string[];
  leaving: InputMonitor["leaving"];
}

export interface Ending {
  url: string;
  changes?: Changes;
  /** The fields for which the browser would not send a form. */
  refusals: string[];
}

/** A page with less text than this has yet to draw itself. */
const BARE_PAGE = 200;
const WATCHED_FRAMES = 3;

export class ActionWatch {
  private readonly frameWait: FrameWait;
  private monitor: InputMonitor | undefined;
  private validation: Validation | undefined;
  private motion: Motion | undefined;
  private startUrl = location.href;
  /** How many of the action's mutations the last frame had seen. */
  private mutationsSeen = 0;
  private wasPending = false;
  private observes = true;

  constructor(
    private readonly target: Target,
    private readonly tracker: ChangeTracker,
    private readonly refs: Refs,
    private readonly mutations: Mutations,
    private readonly listener: { notify(notice: Notice): void; onTarget(element: Element): void },
  ) {
    this.frameWait = new FrameWait(mutations);
  }

  get isActing(): boolean {
    return this.monitor !== undefined;
  }

  /** For a click that is made in the page, which a listener may keep from reaching the window. */
  clicked(event: MouseEvent, target: Element): void {
    this.monitor?.clicked(event, target);
  }

  /** Where the page last heard the pointer during this action. */
  get pointerAt(): Point | undefined {
    return this.monitor?.pointerAt;
  }

  /**
   * `hasTarget` is false in a document that only lies around the one that is acted in. Returns the tokens of the frames
   * in view, which the action may change too.
   */
  begin(observe: boolean, hasTarget: boolean): number[] {
    const latest = hasTarget ? this.target.latest : undefined;
    noteSecrets();
    this.monitor?.end();
    this.frameWait.forgetInput();
    this.monitor = new InputMonitor(this.listener.notify, () => {
      this.wasPending = true;
      this.frameWait.heardInput();
    });
    this.validation = new Validation(this.monitor.signal);
    this.motion = new Motion(this.mutations).ignoringThoseRunning();
    this.startUrl = location.href;
    this.mutationsSeen = 0;
    this.wasPending = true;
    this.observes = observe;
    acting.send(true);
    this.listener.notify({ began: true });
    if (latest) this.listener.onTarget(latest);
    const around = latest?.isConnected ? latest : rootElement();
    if (!observe || !around) return [];
    this.tracker.prepare(around);
    return hasTarget ? this.tracker.framesShown().filter(isOnScreen).slice(0, WATCHED_FRAMES).map(frameToken) : [];
  }

  /** Notes what the document shows, for an action in another. */
  prepare(): void {
    const root = rootElement();
    if (root) this.tracker.prepare(root);
  }

  /** Input that is made in the page can ask this just before a press, and so never press the wrong element. */
  mayPress(point: Point): boolean {
    return this.monitor?.mayPress(point) ?? true;
  }

  guard(until: "press" | "release" = "release"): void {
    this.monitor?.guard(this.target.element, until);
  }

  /**
   * Lets one frame pass. An animation counts only if it will end within `timeLeft`. The frame after an input is there to
   * be reported, so an action that reports no changes does not wait for it.
   */
  async tick(sinceInput = false, timeLeft?: number): Promise<Tick> {
    const passing = this.frameWait.frame(sinceInput);
    const anyMutated = (this.observes || !sinceInput) && (await passing);
    this.monitor?.reviewCounts();
    const work = workStatus.ask();
    const isOwn = work === undefined || work.mutations !== this.mutationsSeen;
    this.mutationsSeen = work?.mutations ?? 0;
    // With no action under way, it is the page's loading that is waited for.
    const motion = this.motion ?? new Motion(this.mutations);
    const isMoving = timeLeft !== undefined && motion.endsWithin(timeLeft, isOwn || this.wasPending || !this.motion);
    const showsBusy = timeLeft !== undefined && motion.showsBusy;
    const isBare = (): boolean => isShorterThan(BARE_PAGE);
    this.wasPending =
      work?.isPending === true || (work?.mayBePending === true && (this.monitor !== undefined || isBare()));
    return {
      mutated: anyMutated && (isOwn || !this.monitor),
      isPending: this.wasPending || isMoving || showsBusy,
      showsBusy,
      unrelated: work?.unrelated.split("\n") ?? [],
      leaving: this.monitor?.leaving,
    };
  }

  awaitsAnswer(): boolean {
    return workStatus.ask()?.awaitsAnswer === true;
  }

  nextMutation(): Promise<void> {
    return this.mutations.next();
  }

  /** With no `room`, there are no changes. `readsBack` says that the reply gives the target's value. */
  end(room: number, readsBack = false): Ending {
    noteSecrets();
    const { latest } = this.target;
    if (this.monitor && latest) this.refs.renew(latest);
    const refusals = this.validation?.refusals(this.refs) ?? [];
    const hasMoved = location.href !== this.startUrl;
    this.abandon();
    const changes =
      room > 0 ? this.tracker.changes({ room, hasMoved, readBack: readsBack ? latest : undefined }) : undefined;
    return { url: location.href, changes, refusals };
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
    if (this.monitor) acting.send(false);
    this.monitor?.end();
    this.monitor = undefined;
    this.validation = undefined;
    this.motion = undefined;
    this.startUrl = location.href;
  }
}

function isShorterThan(length: number): boolean {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  let left = length;
  while (left > 0 && walker.nextNode())
    if (walker.currentNode.parentElement?.checkVisibility()) left -= walker.currentNode.nodeValue?.trim().length ?? 0;
  return left > 0;
}
