// Everything the background can ask of one document, on behalf of one session. Checks return or throw at once;
// the background repeats them, since a background tab's own timers may be throttled.
import type { UploadFile } from "../protocol.gen.ts";
import { Failure } from "../shared/failure.ts";
import { type Changes, ChangeTracker } from "./changes/change-tracker.ts";
import { FrameWait } from "./changes/frame-wait.ts";
import { Mutations } from "./changes/mutations.ts";
import { Controls } from "./controls.ts";
import * as frames from "./dom/frames.ts";
import * as lifecycle from "./dom/lifecycle.ts";
import { platform } from "./dom/platform.ts";
import { useStorage } from "./dom/storage.ts";
import { elementAt, isFrame } from "./dom/tree.ts";
import { overlap, viewportArea } from "./dom/visibility.ts";
import { type Aim, aimAt, aimThrough, placeOf, requireEnabled, visibleSurfaces } from "./input/aim.ts";
import { giveFiles, isFileInput } from "./input/choices.ts";
import { InputMonitor, type Notice } from "./input/input-monitor.ts";
import { type Direction, paneFor, reveal, type Scrolled, scrollPane } from "./input/scroll.ts";
import { mention } from "./locate/locate.ts";
import { Cursors, type Piece } from "./read/cursor.ts";
import { type Inventory, takeInventory } from "./read/inventory.ts";
import * as picture from "./read/picture.ts";
import { proseOf } from "./read/prose.ts";
import { matchesOf, searchPattern } from "./read/search.ts";
import { type SnapshotForm, snapshotOf } from "./read/snapshot.ts";
import { noteSecrets } from "./semantics/secrets.ts";

export type { ControlKind } from "./target.ts";

export type Reading =
  | ({ kind: "snapshot" } & SnapshotForm)
  | { kind: "prose"; markdown: boolean }
  | { kind: "search"; query: string; regex: boolean };

export class Engine extends Controls {
  private readonly mutations = new Mutations();
  private readonly tracker = new ChangeTracker(this.refs, this.mutations);
  private readonly frameWait = new FrameWait(this.mutations);
  private readonly cursors = new Cursors();
  private monitor: InputMonitor | undefined;
  readonly info = lifecycle.info;
  readonly loaded = lifecycle.loaded;
  readonly infoWhenLoaded = lifecycle.infoWhenLoaded;
  readonly responds = lifecycle.responds;
  readonly frameName = lifecycle.frameName;
  readonly storage = useStorage;
  readonly childSeats = frames.childSeats;
  readonly ownSeat = frames.ownSeat;
  readonly geometry = picture.geometry;
  readonly contentLoaded = picture.contentLoaded;

  constructor(
    private readonly notify: (notice: Notice) => void,
    private readonly onTarget: (element: Element) => void,
  ) {
    super();
    this.mutations.watch(document);
  }

  close(): void {
    this.mutations.stop();
    this.monitor?.end();
  }

  // Reading

  /** Opens a cursor on the document, or on the held element, and returns its first piece. */
  beginReading(reading: Reading, scoped: boolean, depth: number, size: number): Piece & { cursor: number } {
    platform.catchUp();
    noteSecrets();
    const scope = scoped ? this.held : undefined;
    const cursor = this.cursors.add(
      reading.kind === "snapshot"
        ? snapshotOf(scope, reading, depth, this.tracker, this.refs)
        : reading.kind === "prose"
          ? proseOf(scope ?? document.documentElement, reading.markdown)
          : matchesOf(searchPattern(reading.query, reading.regex), this.tracker, this.refs),
    );
    return { cursor, ...this.cursors.pull(cursor, size) };
  }

  readOn(cursor: number, size: number): Piece {
    return this.cursors.pull(cursor, size);
  }

  inventory(): Inventory {
    noteSecrets();
    return takeInventory(this.tracker, this.refs);
  }

  labels(wholePage: boolean): ReturnType<typeof picture.labelsFor> {
    return picture.labelsFor(wholePage, this.tracker, this.refs);
  }

  // Aiming

  /** With `guardedAt`, also guards the element if that is still its place. */
  aim(mustBeEnabled: boolean, guardedAt?: string): Aim & { hovered: boolean; calm: boolean } {
    visibleSurfaces(this.held);
    if (mustBeEnabled) requireEnabled(this.held);
    const from = placeOf(this.held);
    const aim = aimAt(this.held);
    const calm = this.mutations.isCalm && !aim.animating && placeOf(this.held) === from;
    const heardAt = this.monitor?.pointerAt;
    const hovered = heardAt
      ? Math.hypot(heardAt.x - aim.x, heardAt.y - aim.y) < 3
      : elementAt(aim.x, aim.y)?.matches(":hover") === true;
    if (aim.place === guardedAt) this.guard();
    return { ...aim, hovered, calm };
  }

  aimThrough(token: number, point: frames.Point): Aim {
    return aimThrough(frames.frameElement(token), point);
  }

  outOfFrame(token: number, points: frames.Point[]): frames.Point[] {
    return points.map((point) => frames.outOfFrame(frames.frameElement(token), point));
  }

  /** Brings the held element into view, if it is not, and returns its box. */
  revealedBox(): picture.Box | undefined {
    visibleSurfaces(this.held)[0]?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return picture.boxAround(this.held);
  }

  /** Like `aim`, but whatever covers the element. */
  revealedCentre(): frames.Point {
    const box = this.revealedBox();
    this.onTarget(this.held);
    const shown = box && overlap(new DOMRect(box.x, box.y, box.width, box.height), viewportArea());
    if (!shown) throw new Failure("element_hidden", `${mention(this.held)} cannot be scrolled into view`);
    return { x: Math.floor((shown.left + shown.right) / 2), y: Math.floor((shown.top + shown.bottom) / 2) };
  }

  requireVisible(): void {
    visibleSurfaces(this.held);
  }

  // Watching an action

  beginAction(observe: boolean): void {
    noteSecrets();
    this.monitor?.end();
    this.frameWait.forgetInput();
    this.monitor = new InputMonitor(this.notify, () => this.frameWait.heardInput());
    if (this.target) this.onTarget(this.target.element);
    if (observe)
      this.tracker.prepare(this.target?.element.isConnected ? this.target.element : document.documentElement);
  }

  guard(until: "press" | "release" = "release"): void {
    this.monitor?.guard(this.held, until);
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

  endAction(budget: number): { url: string; changes?: Changes } {
    noteSecrets();
    if (this.monitor && this.target) this.refs.renew(this.target.element);
    this.monitor?.end();
    this.monitor = undefined;
    return { url: location.href, changes: budget > 0 ? this.tracker.changes(budget) : undefined };
  }

  /** Gives the files to the held input, or to the one whose chooser the action opened. */
  giveFiles(files: UploadFile[]): string[] {
    const input = this.monitor?.chooser ?? this.held;
    if (isFileInput(input)) return giveFiles(input, files);
    throw new Failure(
      "element_action_failed",
      `${mention(input)} opened no file chooser`,
      "select the file input itself",
    );
  }

  // Scrolling

  /** Returns a frame's token if this document has nothing to scroll but shows a frame. */
  scroll(direction: Direction, amount: number | undefined, held: boolean): Scrolled | number {
    const element = held ? this.held : undefined;
    if (element && isFrame(element)) return frames.frameToken(element);
    const pane = paneFor(direction, element);
    if (pane) return scrollPane(pane, direction, amount);
    const centre = held ? null : elementAt(innerWidth / 2, innerHeight / 2);
    return centre && isFrame(centre) ? frames.frameToken(centre) : { moved: 0, atEnd: true };
  }

  reveal(): Scrolled {
    const scrolled = reveal(visibleSurfaces(this.held)[0] ?? this.held);
    this.onTarget(this.held);
    return scrolled;
  }
}
