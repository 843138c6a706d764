// This document's child frames: which element holds which, and how points map between them.

import { Failure } from "../../shared/failure.ts";
import type { Point } from "../../shared/geometry.ts";
import { queryPiercing } from "./css.ts";
import { platform } from "./platform.ts";
import { lineage } from "./tree.ts";

/** Where a frame sits in its parent: its index in `window.frames`, or, inside a shadow root, its token. Or just its id. */
export type Seat = `index ${number}` | `token ${number}` | `frame ${number}`;

const tokens = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const ANNOUNCEMENT = "omw:frame ";

export function frameToken(element: Element): number {
  const token = tokens.get(element) ?? elements.size + 1;
  tokens.set(element, token);
  elements.set(token, new WeakRef(element));
  return token;
}

export function frameElement(token: number): Element {
  const element = elements.get(token)?.deref();
  if (!element?.isConnected) throw new Failure("frame_missing", "the frame is no longer in the page");
  return element;
}

function indexIn(parentWindow: Window, child: Window | null): number {
  return Array.from({ length: parentWindow.length }, (_, index) => parentWindow[index]).indexOf(child ?? undefined);
}

/** The seats of the child frames. Those that cannot work theirs out are told it. */
export function childSeats(): { token: number; seat: Seat }[] {
  return queryPiercing("iframe, frame").map((element) => {
    const { contentWindow } = element as HTMLIFrameElement;
    const token = frameToken(element);
    if (platform.frameId) return { token, seat: `frame ${platform.frameId(element)}` };
    const index = indexIn(window, contentWindow);
    if (index < 0) contentWindow?.postMessage(`${ANNOUNCEMENT}${token}`, "*");
    return { token, seat: index < 0 ? `token ${token}` : `index ${index}` };
  });
}

const announced = Promise.withResolvers<Seat>();

export function hearAnnouncements(): void {
  addEventListener(
    "message",
    (event) => {
      if (event.source !== parent || typeof event.data !== "string" || !event.data.startsWith(ANNOUNCEMENT)) return;
      event.stopImmediatePropagation();
      announced.resolve(`token ${Number(event.data.slice(ANNOUNCEMENT.length))}`);
    },
    true,
  );
}

export function ownSeat(): Seat | Promise<Seat> {
  const index = indexIn(parent, window);
  return index < 0 ? announced.promise : `index ${index}`;
}

/** Maps the frame's viewport onto this one. Under any affine transform, a box's centre is its bounding box's. */
function frameMatrix(frame: Element): DOMMatrix {
  let linear = new DOMMatrix();
  for (const at of lineage(frame)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(at);
    const own = new DOMMatrix()
      .scale(Number(zoom) || 1)
      .rotate(/^[-\d.]+deg$/.test(rotate) ? Number.parseFloat(rotate) : 0);
    if (scale !== "none") own.scaleSelf(...scale.split(" ").map(Number));
    const { a, b, c, d } = own.multiply(new DOMMatrix(transform));
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  const { x, y, width, height } = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return new DOMMatrix()
    .translate(x + width / 2, y + height / 2)
    .multiply(linear)
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    );
}

export function outOfFrame(frame: Element, point: Point): Point {
  const { x, y } = frameMatrix(frame).transformPoint(point);
  return { x, y };
}

export function intoFrame(frame: Element, point: Point): Point {
  const { x, y } = frameMatrix(frame).inverse().transformPoint(point);
  return { x, y };
}
