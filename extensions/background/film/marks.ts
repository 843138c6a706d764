// The pointer and the action's label, drawn onto a frame of a film.

import { COLOURS, POINTER_PATH } from "../../overlay/mark.ts";
import type { Box } from "../../shared/geometry.ts";

const GAP = 3;
const LABEL_HEIGHT = 22;

/** With no target, the label stands in a corner. */
export function drawMarks(pen: OffscreenCanvasRenderingContext2D, label: string, target: Box | undefined): void {
  const { canvas } = pen;
  pen.save();
  Object.assign(pen, {
    font: "600 14px system-ui, sans-serif",
    textBaseline: "middle",
    lineWidth: 2,
    strokeStyle: COLOURS.amber,
  });
  const width = pen.measureText(label).width + 14;
  const { x, y } = target ?? { x: 12, y: canvas.height - 6 };
  const left = Math.max(0, Math.min(x - GAP, canvas.width - width));
  const top = y > LABEL_HEIGHT + 2 * GAP ? y - LABEL_HEIGHT - 2 * GAP : y + (target?.height ?? 0) + 2 * GAP;
  pen.fillStyle = COLOURS.amber;
  pen.beginPath();
  pen.roundRect(left, top, width, LABEL_HEIGHT, 6);
  pen.fill();
  pen.fillStyle = COLOURS.dark;
  pen.fillText(label, left + 7, top + LABEL_HEIGHT / 2 + 1);
  if (target) {
    pen.beginPath();
    pen.roundRect(x - GAP, y - GAP, target.width + 2 * GAP, target.height + 2 * GAP, 6);
    pen.stroke();
    pen.translate(x + target.width / 2 - 10, y + target.height / 2 - 6.5);
    pen.strokeStyle = COLOURS.white;
    pen.stroke(new Path2D(POINTER_PATH));
    pen.fill(new Path2D(POINTER_PATH));
  }
  pen.restore();
}
