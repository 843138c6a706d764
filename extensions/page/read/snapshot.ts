import type { ChangeTracker } from "../changes/change-tracker.ts";
import { frameToken } from "../dom/frames.ts";
import { type Line, refFor, spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { onScreenOnly } from "../outline/viewport.ts";
import type { Output } from "./cursor.ts";

export interface SnapshotForm {
  interactive?: boolean;
  viewport?: boolean;
  maxDepth?: number;
}

/** What an interactive snapshot keeps besides controls, to show where they belong. */
function isLandmarkForControls(line: Line): boolean {
  return (line.group === line.owner && line.name !== "") || /^(iframe|dialog|alertdialog)$/.test(line.role);
}

export function* snapshotOf(
  scope: Element | undefined,
  form: SnapshotForm,
  depth: number,
  tracker: ChangeTracker,
  refs: Refs,
): Output {
  const isWhole = !scope && !form.viewport;
  if (isWhole) tracker.restart();
  const record = tracker.recorder();
  const deepest = form.maxDepth ?? Number.POSITIVE_INFINITY;
  /** The depths of the lines shown above the current one. */
  const open: number[] = [];
  let saidDeeper = false;
  for (const line of tracker.outline(scope ?? document.documentElement, form.viewport ? onScreenOnly() : {})) {
    while ((open.at(-1) ?? -1) >= line.depth) open.pop();
    const level = depth + open.length;
    if (form.interactive && !line.actionable && !isLandmarkForControls(line)) {
      record(line);
    } else if (level >= deepest) {
      record(line);
      if (!saidDeeper) yield `${"  ".repeat(level)}…`;
      saidDeeper = true;
    } else {
      const ref = refFor(line, refs);
      record(line, ref);
      open.push(line.depth);
      saidDeeper = false;
      yield "  ".repeat(level) + spell(line, ref);
      if (line.role === "iframe") yield { token: frameToken(line.owner), depth: level + 1 };
    }
  }
  if (isWhole) tracker.seenWhole = true;
}
