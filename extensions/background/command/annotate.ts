// Draws refs onto a finished picture, so that the page itself is never touched.

import type { Label } from "../../page/read/picture.ts";
import { ignoreUnreachable } from "../../shared/failure.ts";
import type { Box } from "../../shared/geometry.ts";
import type { Shot } from "../tab/driver.ts";
import type { Frame } from "../tab/engine-port.ts";
import { toTop } from "./targets.ts";

const INK = "#d4006a";
const TAG_HEIGHT = 15;
const REFS_PER_FRAME = 500;

/** Maps boxes from a frame's viewport to the top one's. */
export async function boxesToTop(frame: Frame, boxes: Box[]): Promise<Box[]> {
  const corners = await toTop(
    frame,
    boxes.flatMap(({ x, y, width, height }) => [
      { x, y },
      { x: x + width, y: y + height },
    ]),
  );
  return boxes.map((box, index) => {
    const [a = box, b = box] = corners.slice(index * 2);
    return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(b.x - a.x), height: Math.abs(b.y - a.y) };
  });
}

/** The controls of a frame and the frames inside it, with boxes in the top viewport. */
export async function labelsIn(frame: Frame, wholePage: boolean): Promise<Label[]> {
  const { labels, frames } = await frame.leasing(REFS_PER_FRAME).reads.labels(wholePage);
  const boxes = await boxesToTop(
    frame,
    labels.map(({ box }) => box),
  );
  const all = labels.map((label, index) => ({ ...label, box: boxes[index] ?? label.box }));
  for (const token of frames) {
    const inner = await frame.tab.frames
      .child(frame, token)
      .then((child) => labelsIn(child, false))
      .catch(ignoreUnreachable);
    all.push(...(inner ?? []));
  }
  return all;
}

/** Draws the labels that fall inside the picture, and returns them. */
export function annotate(canvas: OffscreenCanvas, labels: Label[], { area, page }: Shot): Label[] {
  const scale = canvas.width / area.width;
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  Object.assign(pen, { font: "bold 12px sans-serif", textBaseline: "middle", strokeStyle: INK, lineWidth: 1.5 });
  const tags: { left: number; right: number; top: number }[] = [];
  return labels.filter(({ ref, box }) => {
    const [x, y] = [(box.x + page.view.x - area.x) * scale, (box.y + page.view.y - area.y) * scale];
    const [width, height] = [box.width * scale, box.height * scale];
    if (x + width <= 0 || y + height <= 0 || x >= canvas.width || y >= canvas.height) return false;
    const tagWidth = pen.measureText(ref).width + 4;
    const left = Math.max(0, Math.min(x, canvas.width - tagWidth));
    const isFree = (at: number): boolean =>
      at >= 0 &&
      tags.every((tag) => Math.abs(tag.top - at) >= TAG_HEIGHT || tag.right <= left || tag.left >= left + tagWidth);
    const top = [y - TAG_HEIGHT + 2, y + height - 2, y + height + TAG_HEIGHT - 1].find(isFree) ?? Math.max(0, y);
    tags.push({ left, right: left + tagWidth, top });
    pen.strokeRect(x, y, width, height);
    pen.fillStyle = INK;
    pen.fillRect(left, top, tagWidth, TAG_HEIGHT);
    pen.fillStyle = "white";
    pen.fillText(ref, left + 2, top + TAG_HEIGHT / 2);
    return true;
  });
}
