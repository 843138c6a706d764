// A picture of a whole page: what it loads as it is scrolled, and all that its main pane holds.

import type { Scrolling } from "../../page/read/whole-page.ts";
import { type Gap, type Gaps, missing } from "../../shared/gaps.ts";
import type { Box } from "../../shared/geometry.ts";
import { answerWithin, Deadline, NO_ANSWER } from "../../shared/time.ts";
import type { Shot } from "../tab/driver.ts";
import type { Frame } from "../tab/engine-port.ts";
import type { Command } from "./command.ts";
import { settle } from "./settle.ts";

const SCROLLING_MS = 6000;
const SLICE_MS = 2000;
/** A page that grows this often as its end comes into view is a feed, and has no end. */
const MOST_GROWTHS = 3;
/** Past this many screens, the slices of a pane would be too small to read in one picture. */
const MOST_SLICES = 40;

const UNFINISHED = missing(
  "the page is very long or slow, or grows as it is scrolled, so its end may be missing or not loaded",
);

/** Scrolls, and lets the page answer that. */
async function scrollFor(
  { page }: Frame,
  top: number,
  budget: Deadline,
): Promise<{ at: Scrolling; wasHeard: boolean }> {
  const [at, , heard] = await Promise.all([
    page.wholePage.scrollTo(top),
    page.action.tick(),
    answerWithin(budget.left, page.wholePage.observed()),
  ]);
  await page.action.tick();
  return { at, wasHeard: heard !== NO_ANSWER };
}

/** Scrolls from top to bottom, so that the page loads what it loads lazily, and then back to the top. */
export async function loadByScrolling(command: Command, frame: Frame): Promise<Gap | undefined> {
  const { tab, page } = frame;
  const budget = new Deadline(Math.min(SCROLLING_MS, command.deadline.left / 3));
  const events = tab.watch(undefined);
  try {
    let at = await page.wholePage.scrollTo(0);
    for (let growths = 0; growths < MOST_GROWTHS && budget.left > 0; growths++) {
      for (let last = -1; at.top > last && at.top < at.range && budget.left > 0; ) {
        last = at.top;
        const step = await scrollFor(frame, at.top + at.screen, budget);
        if (!step.wasHeard) return UNFINISHED;
        at = step.at;
      }
      if (at.range > 0)
        await settle(tab, events, [frame], { work: new Deadline(Math.min(1000, budget.left)), navigation: budget });
      at = await page.wholePage.scrolling();
      if (at.top >= at.range - 1) return undefined;
    }
    return UNFINISHED;
  } finally {
    tab.unwatch(events);
  }
}

/** How far the main pane is drawn beyond its box. */
export function extraHeight({ pane, range, screen }: Scrolling): number {
  return pane ? Math.min(range, screen * (MOST_SLICES - 1)) : 0;
}

/** Joins pictures of the window, with the pane scrolled further in each. What lies beside the pane is drawn once. */
export async function stitch(
  frame: Frame,
  shot: Shot,
  pane: Box,
  extra: number,
  gaps: Gaps,
  take: (shot: Shot) => Promise<ImageBitmap>,
): Promise<ImageBitmap> {
  const { page } = frame;
  const { scale, area } = shot;
  const { view } = shot.page;
  const canvas = new OffscreenCanvas(Math.round(area.width * scale), Math.round(area.height * scale));
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  const px = (length: number): number => Math.round(length * scale);
  const bottom = pane.y + pane.height;
  const takeWindow = (): Promise<ImageBitmap> => take({ ...shot, area: view, format: "png" });
  const first = await takeWindow();
  // The last row beside the pane is stretched, so that a sidebar's colour goes on.
  pen.drawImage(first, 0, px(bottom) - 1, first.width, 1, 0, 0, first.width, canvas.height);
  pen.drawImage(first, 0, 0, first.width, px(bottom), 0, 0, first.width, px(bottom));
  const below = first.height - px(bottom);
  if (below > 0) pen.drawImage(first, 0, px(bottom), first.width, below, 0, canvas.height - below, first.width, below);
  first.close();
  for (let drawn = pane.height, covered = 0, patience = SLICE_MS; drawn < pane.height + extra; ) {
    if (!(await scrollFor(frame, drawn - covered, new Deadline(patience))).wasHeard) {
      gaps.add(UNFINISHED);
      // Waiting as long for every slice would use up the command's time.
      patience = 0;
    }
    const at = await page.wholePage.scrolling();
    if (at.covered > covered) {
      covered = at.covered;
      continue;
    }
    const end = Math.min(at.top, extra) + pane.height;
    if (end <= drawn) break;
    const slice = await takeWindow();
    const [from, height] = [px(pane.y + drawn - at.top), px(pane.y + end) - px(pane.y + drawn)];
    pen.drawImage(
      slice,
      px(pane.x),
      from,
      px(pane.width),
      height,
      px(pane.x),
      px(pane.y + drawn),
      px(pane.width),
      height,
    );
    slice.close();
    drawn = end;
  }
  return canvas.transferToImageBitmap();
}
