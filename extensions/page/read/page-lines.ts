// The lines of a whole document or of one element, as every read of its outline takes them.

import type { ChangeTracker } from "../changes/change-tracker.ts";
import { rootElement } from "../dom/tree.ts";
import { gapLine, type Line, textLine } from "../outline/line.ts";
import type { OutlineOptions } from "../outline/outline.ts";
import { BEHIND_DIALOG, openModal, partsInFront } from "../semantics/modal.ts";
import { holdsVirtual, isPartOfVirtual, PARTLY_DRAWN } from "../semantics/virtual.ts";
import { sourceLines } from "./source.ts";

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
  for (const part of scope ? [scope] : partsInFront()) yield* tracker.outline(part, options);
  if (isBlocked) yield { ...gapLine(root, 0, BEHIND_DIALOG, ""), role: "" };
  if (isPartial) yield gapLine(root, 0, PARTLY_DRAWN, "more of this list is not drawn");
}

/** A line that only carries a gap, and has nothing to show. */
export function isSilent({ role, name }: Line): boolean {
  return !role && !name;
}
