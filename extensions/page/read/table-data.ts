// A table or an ARIA grid as data.

import { csvRecord } from "../../shared/csv.ts";
import { Failure } from "../../shared/failure.ts";
import { descendants } from "../dom/tree.ts";
import { mention } from "../locate/locate.ts";
import { replaySelector } from "../locate/replay-selector.ts";
import { Refs } from "../outline/refs.ts";
import { partsInFront } from "../semantics/modal.ts";
import { roleOf } from "../semantics/roles.ts";
import { masker } from "../semantics/secrets.ts";
import { drawnIn, placedRows, TABLES } from "../semantics/tables.ts";
import { isSeen, isUnseen, viewOf } from "../semantics/view.ts";
import { holdsVirtual, isPartOfVirtual, PARTLY_DRAWN } from "../semantics/virtual.ts";
import type { Output } from "./cursor.ts";
import { plainText } from "./prose.ts";

/** What a cell shows. */
function cellText(cell: Element): string {
  return plainText(cell, "left out") || (isUnseen(viewOf(cell)) ? "" : masker.mask(drawnIn(cell)));
}

/** Each row with every column. A cell repeats down its span, and a heading across its span too. */
export function* tableRows(table: Element): Generator<string[], undefined> {
  let columns = 0;
  for (const row of placedRows(table)) {
    const texts: string[] = [];
    for (const { cell, column, width } of row) {
      const text = cellText(cell);
      const isHeading = roleOf(cell) === "columnheader";
      for (let across = 0; across < width; across++) texts[column + across] = across === 0 || isHeading ? text : "";
    }
    columns = Math.max(columns, texts.length);
    if (texts.length) yield Array.from({ length: columns }, (_, column) => texts[column] ?? "");
  }
}

/** The table that an element is, or the only one in it. */
export function tableIn(scope: Element | undefined): Element {
  if (scope?.matches(TABLES)) return scope;
  const isData = (element: Element): boolean =>
    element.matches(TABLES) && roleOf(element) !== "none" && isSeen(element);
  const all = (scope ? [scope] : partsInFront()).flatMap((part) => descendants(part).filter(isData).toArray());
  const [table, ...others] = all.filter((each) => !all.some((outer) => outer !== each && outer.contains(each)));
  if (!table)
    throw new Failure(
      "element_missing",
      `${scope ? mention(scope) : "the page"} holds no table or grid`,
      "read it as text",
    );
  if (!others.length) return table;
  const listed = [table, ...others]
    .slice(0, 10)
    .map((each) => `\n${replaySelector(each, new Refs()) ?? ""}: ${mention(each)}`);
  throw new Failure(
    "ambiguous_selector",
    `there are ${others.length + 1} tables:${listed.join("")}`,
    "give the selector of one",
  );
}

export function* csvOf(table: Element): Output {
  if (holdsVirtual(table) || isPartOfVirtual(table)) yield PARTLY_DRAWN;
  for (const row of tableRows(table)) yield csvRecord(row);
}
