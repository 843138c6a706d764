// The page that an action led to, in brief: its alerts, then its own content, without what the site repeats.

import type { Gap } from "../../shared/gaps.ts";
import { type ChangeTracker, WHOLE } from "../changes/change-tracker.ts";
import { cutLine, type Entry, fit, sizeOf } from "../changes/fit.ts";
import { urgencyOf } from "../changes/report.ts";
import { type LastPage, likenessOf, surroundingsOf } from "../changes/surroundings.ts";
import { frameToken } from "../dom/frames.ts";
import { within } from "../dom/tree.ts";
import { type Line, show } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import type { Output } from "./cursor.ts";
import { isSilent, pageLines } from "./page-lines.ts";

const ROOM = 3000;
const LEAST_FOR_SURROUNDINGS = 300;
const FEW_REPEATS = 3;

export function* briefOf(last: LastPage, tracker: ChangeTracker, refs: Refs): Output {
  const all = pageLines(tracker)
    .take(WHOLE.lines + 1)
    .toArray();
  yield* all.flatMap(({ gap }): Gap | [] => gap ?? []);
  const lines = all.filter((line) => !isSilent(line) && (!line.invisible || line.actionable));
  const around = surroundingsOf(lines);
  const repeats = repeatsAmong(around, new Map(last), refs);
  const partOf = (line: Line): "message" | "content" | "around" =>
    urgencyOf(line) === "message" ? "message" : around.has(line) ? "around" : "content";
  const {
    message = [],
    content = [],
    around: others = [],
  } = Object.groupBy(
    lines.filter((line) => !repeats.has(line) || partOf(line) === "message"),
    partOf,
  );
  const entries = (some: Line[]): Entry[] => some.map((line) => ({ line }));
  // Pages put a message with no markup above their content, so the text around it goes first and its controls last.
  const told = fit(
    entries([...message, ...others.filter((line) => !line.role && !line.group && precedes(line, content[0]))]),
    ROOM / 3,
  );
  const rest = entries(others.filter((line) => !told.some((entry) => entry.line === line)));
  const main = fit(entries(content), ROOM - sizeOf(told) - Math.min(sizeOf(rest), LEAST_FOR_SURROUNDINGS), true);
  const [anyLine] = lines;
  const closing = [
    all.length > WHOLE.lines && "the page goes on",
    repeats.size > 0 && `menus as on the last page${last.some(([, ref]) => ref) ? ", with the same refs" : ""}`,
  ].flatMap((words) => (words && anyLine ? cutLine({ ...anyLine, depth: 0 }, words) : []));
  for (const part of [
    told,
    main,
    fit(rest, Math.max(ROOM - sizeOf(told) - sizeOf(main), LEAST_FOR_SURROUNDINGS), true),
    closing,
  ])
    yield* indented(part, refs);
}

function precedes(line: Line, other: Line | undefined): boolean {
  return !other || (other.owner.compareDocumentPosition(line.owner) & Node.DOCUMENT_POSITION_PRECEDING) !== 0;
}

/** A control other than a link may act on this page, so it is shown again with a ref of its own. */
function repeatsAmong(around: Set<Line>, last: Map<string, number>, refs: Refs): Set<Line> {
  const repeats = [...around].filter(
    (line) => last.has(likenessOf(line)) && (!line.actionable || line.role === "link" || refs.numberOf(line.owner)),
  );
  if (repeats.length <= FEW_REPEATS) return new Set();
  for (const line of repeats) {
    const number = last.get(likenessOf(line));
    if (number) refs.adopt(number, line.owner);
  }
  return new Set(repeats);
}

function* indented(entries: readonly Entry[], refs: Refs): Output {
  const open: Line[] = [];
  for (const { line } of entries) {
    const holds = (outer: Line): boolean => outer.depth < line.depth && within(line.owner, outer.owner);
    while (open.length && !holds(open.at(-1) ?? line)) open.pop();
    yield "  ".repeat(open.length) + show(line, refs);
    open.push(line);
    if (line.role === "iframe") yield { token: frameToken(line.owner), depth: open.length };
  }
}
