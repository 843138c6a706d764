// The lines of a whole document or of one element, as every read of its outline takes them.

import type { Gap } from "../../shared/gaps.ts";
import type { ChangeTracker } from "../changes/change-tracker.ts";
import { rootElement } from "../dom/tree.ts";
import { gapLine, type Line, textLine } from "../outline/line.ts";
import type { OutlineOptions } from "../outline/outline.ts";
import { BEHIND_DIALOG, openModal, partsInFront } from "../semantics/modal.ts";
import { holdsVirtual, isPartOfVirtual, PARTLY_DRAWN } from "../semantics/virtual.ts";
import { sourceLines } from "./source.ts";

const LARGEST_BOARD = 100;
const ALIKE: Gap = {
  kind: "aside",
  note: "many controls that are alike have one line; a snapshot with a selector lists them",
};

export function* pageLines(
  tracker: ChangeTracker,
  scope?: Element,
  options?: OutlineOptions,
): Generator<Line, undefined> {
  const root = rootElement();
  if (!root) return;
  const source = scope ? undefined : sourceLines();
  if (source) {
    for (const text of source) if (text.trim()) yield textLine(root, 0, text.trim());
    return;
  }
  const isBlocked = !scope && openModal() !== undefined;
  const isPartial = scope && isPartOfVirtual(scope) && !holdsVirtual(scope);
  if (scope) yield* tracker.outline(scope, options);
  else {
    const lines = partsInFront()
      .values()
      .flatMap((part) => tracker.outline(part, options));
    yield* withoutSwarms(options ? lines : tracker.noting(lines));
  }
  if (isBlocked) yield { ...gapLine(root, 0, BEHIND_DIALOG, ""), role: "" };
  if (isPartial) yield gapLine(root, 0, PARTLY_DRAWN, "more of this list is not drawn");
}

/** Shortens each long run of nameless controls that are all alike, such as the squares of a heat map. */
function* withoutSwarms(lines: Iterable<Line>): Generator<Line, undefined> {
  const swarm: Line[] = [];
  const drained = (): Line[] => {
    const all = swarm.splice(0);
    const [first] = all;
    if (!first || all.length <= LARGEST_BOARD) return all;
    return [first, gapLine(first.owner, first.depth, ALIKE, `${all.length - 1} more like it`)];
  };
  for (const line of lines) {
    const isNameless = line.role === "clickable" && !line.name;
    if (swarm.length && !(isNameless && line.states === swarm[0]?.states)) yield* drained();
    if (isNameless) swarm.push(line);
    else yield line;
  }
  yield* drained();
}

/** A line that only carries a gap, and has nothing to show. */
export function isSilent({ role, name }: Line): boolean {
  return !role && !name;
}
