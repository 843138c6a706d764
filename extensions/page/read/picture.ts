// What a screenshot needs from the page.

import type { Box } from "../../shared/geometry.ts";
import type { ChangeTracker } from "../changes/change-tracker.ts";
import { frameToken } from "../dom/frames.ts";
import { labelsOf } from "../dom/labels.ts";
import { rootElement } from "../dom/tree.ts";
import { boxesOf } from "../dom/visibility.ts";
import { refFor, spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { isOnScreen, onScreenOnly } from "../outline/viewport.ts";
import { pageLines } from "./page-lines.ts";

export interface Geometry {
  /** The part of the document that is on screen. */
  view: Box;
  width: number;
  height: number;
  pixelRatio: number;
}

export interface Label {
  ref: string;
  line: string;
  box: Box;
}

const LABEL_LIMIT = 500;

export function geometry(): Geometry {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? rootElement() ?? {};
  return {
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    width: Math.max(scrollWidth, innerWidth),
    height: Math.max(scrollHeight, innerHeight),
    pixelRatio: devicePixelRatio,
  };
}

export function boxAround(element: Element): Box | undefined {
  const boxes = [element, ...labelsOf(element)].map(boxesOf).find((found) => found.length);
  if (!boxes) return undefined;
  const x = Math.min(...boxes.map((box) => box.left));
  const y = Math.min(...boxes.map((box) => box.top));
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.right)) - x,
    height: Math.max(...boxes.map((box) => box.bottom)) - y,
  };
}

/** Resolves when fonts and the images that will be in the picture have loaded or failed. */
export async function contentLoaded(wholePage: boolean): Promise<void> {
  const pending = [...document.images].filter(
    (image) => !image.complete && (wholePage || isOnScreen(image) || image.width === 0),
  );
  const loaded = (image: HTMLImageElement): Promise<unknown> =>
    new Promise((resolve) => {
      image.addEventListener("load", resolve, { once: true });
      image.addEventListener("error", resolve, { once: true });
    });
  const fonts = [...document.fonts].filter((font) => font.status === "loading").map((font) => font.loaded);
  // `document.fonts.ready` would also wait for the load event, which one stalled request holds back for ever.
  await Promise.allSettled([...fonts, ...pending.filter((image) => image.checkVisibility()).map(loaded)]);
}

/** The controls to draw refs on, in viewport coordinates, and the frames that hold more. */
export function labelsFor(
  wholePage: boolean,
  tracker: ChangeTracker,
  refs: Refs,
  unrolled: (element: Element, box: Box) => Box,
): { labels: Label[]; frames: number[] } {
  const labels: Label[] = [];
  const frames: number[] = [];
  for (const line of pageLines(tracker, undefined, wholePage ? {} : onScreenOnly())) {
    if (labels.length >= LABEL_LIMIT) break;
    if (line.role === "iframe") frames.push(frameToken(line.owner));
    const box = line.actionable && !line.invisible && boxAround(line.owner);
    const ref = box && refFor(line, refs);
    if (box && ref) labels.push({ ref, line: spell(line, ref), box: unrolled(line.owner, box) });
  }
  return { labels, frames };
}
