import type { ChangeTracker } from "../changes/change-tracker.ts";
import { frameToken } from "../dom/frames.ts";
import { type Line, refFor, spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { onScreenOnly } from "../outline/viewport.ts";
import type { Output } from "./cursor.ts";
import { isSilent, pageLines } from "./page-lines.ts";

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
  const deepest = form.maxDepth ?? Number.POSITIVE_INFINITY;
  /** The depths of the lines shown above the current one. */
  const open: number[] = [];
  let saidDeeper = false;
  const lines = pageLines(tracker, scope, form.viewport ? onScreenOnly() : undefined);
  const isShown = (line: Line): boolean => !form.interactive || line.actionable || isLandmarkForControls(line);
  const shown = lines.filter((line) => isShown(line) || line.gap !== undefined);
  for (const line of underInvisible(shown)) {
    if (line.gap) yield line.gap;
    if (isSilent(line)) continue;
    // The heading stands half a level up, so nothing but this would end it before a sibling that shows.
    const heading = line.isUnderHeading ? -1 : open.findIndex((at) => !Number.isInteger(at));
    if (heading >= 0) open.length = heading;
    while ((open.at(-1) ?? -Infinity) >= line.depth) open.pop();
    const level = depth + open.length;
    if (level >= deepest) {
      if (!saidDeeper) yield `${"  ".repeat(level)}…`;
      saidDeeper = true;
    } else {
      const ref = refFor(line, refs);
      open.push(line.depth);
      saidDeeper = false;
      yield "  ".repeat(level) + spell(line.isUnderHeading ? { ...line, invisible: false } : line, ref);
      if (line.role === "iframe" && !line.invisible) yield { token: frameToken(line.owner), depth: level + 1 };
    }
  }
}

/** Puts each stretch of invisible lines under one heading. A control that is invisible by itself keeps the word as a state. */
function* underInvisible(lines: Iterator<Line>): Generator<Line & { isUnderHeading?: true }, undefined> {
  let headed: number | undefined;
  for (let line = lines.next().value as Line | undefined; line; ) {
    const isHeaded = headed !== undefined && line.invisible && line.depth >= headed;
    // Only an invisible line has to know what follows it.
    const next: Line | undefined = line.invisible ? lines.next().value : undefined;
    if (!isHeaded)
      headed = line.invisible && (!line.role || (next?.invisible && next.depth >= line.depth)) ? line.depth : undefined;
    if (!isHeaded && headed !== undefined)
      yield {
        depth: line.depth - 0.5,
        owner: line.owner,
        role: "invisible",
        name: "",
        states: "",
        actionable: false,
        invisible: true,
        isUnderHeading: true,
      };
    yield headed === undefined ? line : { ...line, isUnderHeading: true };
    line = line.invisible ? next : lines.next().value;
  }
}
