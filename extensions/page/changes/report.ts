// Words a difference: what matters most comes first, and what went is said briefly.

import { quote } from "../../shared/text.ts";
import { lineage, within } from "../dom/tree.ts";
import { type Line, show, spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { masker } from "../semantics/secrets.ts";
import type { Difference, Seen } from "./difference.ts";
import { cutLine, type Entry, fit, sizeOf } from "./fit.ts";
import { isInMessage } from "./messages.ts";

/** Up to this many moved lines are each told with their new neighbour. */
const FEW_MOVES = 2;
const FEW_GONE = 4;
const ROOM_FOR_GONE = 400;

export function report(difference: Difference, after: readonly Seen[], refs: Refs, room: number): string[] {
  const entries = [...cameEntries(difference), ...movedEntries(difference, after)];
  const gone = fit(goneEntries(difference.gone), Math.max(ROOM_FOR_GONE, room / 2 - sizeOf(entries)));
  const { message = [], dialog = [], rest = [] } = Object.groupBy(entries, ({ line }) => urgencyOf(line));
  const parts: Entry[][] = [];
  let left = room - sizeOf(gone);
  for (const [part, share] of [
    [message, 0.6],
    [dialog, 0.9],
    [rest, 1],
  ] as const) {
    const isLast = sizeOf(part) === sizeOf(entries);
    const fitted = fit(part, isLast ? left : left * share);
    left -= sizeOf(fitted);
    parts.push(fitted);
  }
  return [...parts, gone].flatMap((part) => spelled(part, refs));
}

export function urgencyOf({ owner }: Line): "message" | "dialog" | "rest" {
  if (isInMessage(owner)) return "message";
  return lineage(owner).some((at) => at.matches('dialog, [role="dialog"], [role="alertdialog"]')) ? "dialog" : "rest";
}

function cameEntries({ came }: Difference): Entry[] {
  const newGroups = new Set<Element | undefined>();
  return [...came].map(([{ line, record }, { was }]) => {
    if (line.group === line.owner) newGroups.add(line.group);
    const needsRecord = !was && record && !newGroups.has(line.group);
    return { line, mark: was ? "~" : "+", remark: needsRecord ? ` in ${brieflyQuoted(record)}` : undefined };
  });
}

function movedEntries({ moved, came }: Difference, after: readonly Seen[]): Entry[] {
  // What moved along with the line above it has not moved by itself.
  const itemOf = (seen: Seen): Element => seen.line.group ?? seen.line.owner;
  const heads = [...moved]
    .filter((seen) => seen.line.name && !came.has(seen))
    .filter((seen, at, all) => !all[at - 1] || !within(seen.line.owner, itemOf(all[at - 1] ?? seen)));
  const [first] = heads;
  if (!first) return [];
  const isPeer = ({ line }: Seen, of: Seen): boolean => line.depth === of.line.depth && line.role === of.line.role;
  if (heads.length <= FEW_MOVES) {
    return heads.map((seen) => {
      const list = itemOf(seen).parentElement ?? itemOf(seen);
      const above = after
        .slice(0, after.indexOf(seen))
        .findLast((other) => isPeer(other, seen) && within(other.line.owner, list));
      const remark = above ? ` (now after ${brieflyQuoted(above.line.name)})` : " (now first)";
      return { line: seen.line, mark: "~", remark };
    });
  }
  const list = lineage(first.line.owner).find((at) => heads.every(({ line }) => within(line.owner, at)));
  const peers = after.filter(
    (seen) => list && within(seen.line.owner, list) && heads.some((head) => isPeer(seen, head)) && !came.has(seen),
  );
  const heading = { ...first.line, role: "the order is now:", name: "", states: "", actionable: false, depth: -1 };
  return [heading, ...peers.map(({ line }) => line)].map((line) => ({ line, mark: "~" }));
}

/** A region that went is one line, and so is the end of a long run of them. */
function goneEntries(gone: readonly Seen[]): Entry[] {
  const heads: { line: Line; inner: number }[] = [];
  for (const { line } of gone) {
    const head = heads.at(-1);
    const isInside = head?.line.role && line.depth > head.line.depth && within(line.owner, head.line.owner);
    if (head && isInside) {
      head.inner++;
      // A region with no name is known by its first words.
      if (!head.line.name) head.line = { ...head.line, name: line.name };
    } else heads.push({ line, inner: 0 });
  }
  const entries = heads.map(({ line }) => ({
    line: { ...line, name: masker.abridge(line.name, 80), states: "", actionable: false, depth: 0 },
    mark: "-",
  }));
  const [last] = entries.slice(FEW_GONE + 1);
  return last
    ? [...entries.slice(0, FEW_GONE), { ...cutLine(last.line, `and ${entries.length - FEW_GONE} more`), mark: "-" }]
    : entries;
}

function spelled(entries: readonly Entry[], refs: Refs): string[] {
  const open: Entry[] = [];
  return entries.map((entry) => {
    const { line, mark, remark = "" } = entry;
    const holds = ({ line: outer, mark: outerMark }: Entry): boolean =>
      outer.depth < line.depth &&
      (mark ?? outerMark) === outerMark &&
      (outer.depth < 0 || within(line.owner, outer.owner));
    while (open.length && !holds(open.at(-1) ?? entry)) open.pop();
    const indent = "  ".repeat(open.length);
    if (line.role && (mark === "+" || line.depth < 0)) open.push(entry);
    return mark ? `${mark} ${indent}${show(line, refs)}${remark}` : spell(line);
  });
}

function brieflyQuoted(text: string): string {
  return quote(masker.abridge(text, 40));
}
