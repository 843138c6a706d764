import { aroundMatch } from "../../shared/page-text.ts";
import type { ChangeTracker } from "../changes/change-tracker.ts";
import { frameToken } from "../dom/frames.ts";
import { type Line, show, spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { masker } from "../semantics/secrets.ts";
import type { Output } from "./cursor.ts";
import { isSilent, pageLines } from "./page-lines.ts";

/** A match in a row brings the rest of the row, unless that is longer than this. */
const ROW_LINES = 12;

/** The matching lines, one output item a match. */
export function* matchesOf(pattern: RegExp, tracker: ChangeTracker, refs: Refs): Output {
  // Lines are tested as they would be shown, so that a search cannot probe a masked value.
  const matches = (line: Line): boolean => {
    if (line.role === "…" || isSilent(line)) return false;
    const text = spell(line);
    return (
      pattern.test(text) ||
      (line.role !== "" && pattern.test(masker.mask(line.name))) ||
      (text.includes("\\") && pattern.test(unquoted(text).replaceAll("\\|", "|")))
    );
  };
  for (const lines of byRow(pageLines(tracker))) {
    for (const { gap } of lines) if (gap) yield gap;
    if (lines.some(matches)) yield lines.map((line) => show(around(line, pattern), refs)).join("\n  ");
    for (const line of lines)
      if (line.role === "iframe" && !line.invisible) yield { token: frameToken(line.owner), depth: 0 };
  }
}

function unquoted(text: string): string {
  return text.replace(/"(?:\\.|[^"\\])*"/g, (quoted) => quoted.slice(1, -1).replace(/\\(["\\])/g, "$1"));
}

function* byRow(lines: Iterable<Line>): Generator<Line[], undefined> {
  let row: Line[] = [];
  for (const line of lines) {
    if (row.length && (line.group !== row[0]?.owner || row.length >= ROW_LINES)) {
      yield row;
      row = [];
    }
    if (row.length || line.group === line.owner) row.push(line);
    else yield [line];
  }
  if (row.length) yield row;
}

function around(line: Line, pattern: RegExp): Line {
  return line.role ? line : { ...line, name: aroundMatch(masker.mask(line.name), pattern) };
}
