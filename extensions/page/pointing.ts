// The part of the engine that brings the target into view, and says where the pointer has to go.

import { Failure } from "../shared/failure.ts";
import { type Area, type Box, overlap, type Point } from "../shared/geometry.ts";
import type { ActionWatch } from "./action-watch.ts";
import type { Mutations } from "./changes/mutations.ts";
import * as frames from "./dom/frames.ts";
import { elementAt, isFrame } from "./dom/tree.ts";
import { viewportArea } from "./dom/visibility.ts";
import { type Aim, aimAt, aimThrough, placeOf, requireEnabled, visibleSurfaces } from "./input/aim.ts";
import { type Direction, paneFor, reveal, type Scrolled, scrollPane } from "./input/scroll.ts";
import { mention } from "./locate/locate.ts";
import * as picture from "./read/picture.ts";
import type { Target } from "./target.ts";

export class Pointing {
  constructor(
    private readonly target: Target,
    private readonly action: ActionWatch,
    private readonly mutations: Mutations,
    private readonly onTarget: (element: Element) => void,
  ) {}

  /** With `guardedAt`, also guards the element if that is still its place. */
  aim(mustBeEnabled: boolean, guardedAt?: string): Aim & { hovered: boolean; calm: boolean } {
    visibleSurfaces(this.target.element);
    if (mustBeEnabled) requireEnabled(this.target.element);
    const from = placeOf(this.target.element);
    const aim = aimAt(this.target.element);
    const calm = this.mutations.isCalm && !aim.animating && placeOf(this.target.element) === from;
    const heardAt = this.action.pointerAt;
    const hovered = heardAt
      ? Math.hypot(heardAt.x - aim.x, heardAt.y - aim.y) < 3
      : elementAt(aim.x, aim.y)?.matches(":hover") === true;
    if (aim.place === guardedAt) this.action.guard();
    return { ...aim, hovered, calm };
  }

  aimThrough(token: number, point: Point): Aim {
    return aimThrough(frames.frameElement(token), point);
  }

  outOfFrame(token: number, points: Point[]): Point[] {
    return points.map((point) => frames.outOfFrame(frames.frameElement(token), point));
  }

  /** Brings the held element into view, if it is not, and returns its box. */
  revealedBox(): Box | undefined {
    visibleSurfaces(this.target.element)[0]?.scrollIntoView({
      block: "nearest",
      inline: "nearest",
      behavior: "instant",
    });
    return picture.boxAround(this.target.element);
  }

  box(): Box | undefined {
    return picture.boxAround(this.target.element);
  }

  /** The part of the held element that is on screen, whatever covers it. */
  revealedArea(): Area {
    const box = this.revealedBox();
    this.onTarget(this.target.element);
    const shown = box && overlap(new DOMRect(box.x, box.y, box.width, box.height), viewportArea());
    if (!shown) throw new Failure("element_hidden", `${mention(this.target.element)} cannot be scrolled into view`);
    return shown;
  }

  requireVisible(): void {
    visibleSurfaces(this.target.element);
  }

  /** Returns a frame's token if this document has nothing to scroll but shows a frame. */
  scroll(direction: Direction, amount: number | undefined, held: boolean): Scrolled | number {
    const element = held ? this.target.element : undefined;
    if (element && isFrame(element)) return frames.frameToken(element);
    const pane = paneFor(direction, element);
    if (pane) return scrollPane(pane, direction, amount);
    const centre = held ? null : elementAt(innerWidth / 2, innerHeight / 2);
    return centre && isFrame(centre) ? frames.frameToken(centre) : { moved: 0, atEnd: true };
  }

  reveal(): Scrolled {
    const scrolled = reveal(visibleSurfaces(this.target.element)[0] ?? this.target.element);
    this.onTarget(this.target.element);
    return scrolled;
  }
}
