// Which column each cell of a table or an ARIA grid stands in.
import { attributeOf, closest, matchesCss, styleOf } from "../dom/direct.ts";
import { holdsMatch } from "../dom/matches.ts";
import { briefly } from "../dom/memo.ts";
import { childrenOf, isElement } from "../dom/tree.ts";
import { iconsIn } from "./icons.ts";
import { checkedState } from "./states.ts";

export const TABLES = 'table, [role="table"], [role="grid"], [role="treegrid"]';
const ROWS = 'tr, [role="row"]';
const CELLS = 'td, th, [role="cell"], [role="gridcell"], [role="columnheader"], [role="rowheader"]';
const WIDEST = 1000;

export interface Placed {
  cell: Element;
  column: number;
  width: number;
  /** Whether it reaches down from a row above. */
  isFromAbove: boolean;
}

/** The matches that show, without those inside another or inside a nested table. */
function* partsOf(holder: Element, css: string): Generator<Element, undefined> {
  for (const child of childrenOf(holder)) {
    if (
      !isElement(child) ||
      matchesCss(child, 'table:not([role="presentation"], [role="none"])') ||
      styleOf(child).display === "none"
    )
      continue;
    if (matchesCss(child, css)) yield child;
    else yield* partsOf(child, css);
  }
}

function amount(cell: Element, name: string): number {
  return Number.parseInt(attributeOf(cell, `aria-${name}`) ?? attributeOf(cell, name) ?? "", 10);
}

/** Grids draw their rows in any order, and draw one row in several parts where columns are pinned. */
function rowsOf(table: Element): Iterable<Element[]> {
  if (!table.querySelector("[aria-rowindex]")) return partsOf(table, ROWS).map((row) => [row]);
  const numbered = Map.groupBy(partsOf(table, ROWS), (row, at) => amount(row, "rowindex") || at - 2 ** 30);
  return [...numbered].sort(([a], [b]) => a - b).map(([, parts]) => parts);
}

/** Each row's cells from left to right, with those that reach down into it. */
export function* placedRows(table: Element): Generator<Placed[], undefined> {
  let reaching: (Placed & { rowsLeft: number })[] = [];
  let section: Element | null | undefined;
  for (const parts of rowsOf(table)) {
    if (parts[0]?.parentElement !== section) reaching = [];
    section = parts[0]?.parentElement;
    const row = reaching.map((above) => ({ ...above, isFromAbove: true, rowsLeft: above.rowsLeft - 1 }));
    const taken = new Map(row.map(({ column, width }) => [column, width]));
    let column = 0;
    for (const cell of parts.flatMap((part) => [...partsOf(part, CELLS)])) {
      while (taken.has(column)) column += taken.get(column) ?? 1;
      column = Math.min(amount(cell, "colindex") || column + 1, WIDEST) - 1;
      const width = Math.min(Math.max(1, amount(cell, "colspan") || 1), WIDEST);
      const height = amount(cell, "rowspan");
      row.push({ cell, column, width, isFromAbove: false, rowsLeft: height === 0 ? Infinity : (height || 1) - 1 });
      column += width;
    }
    reaching = row.filter(({ rowsLeft }) => rowsLeft > 0);
    yield row.sort((a, b) => a.column - b.column);
  }
}

const skippedIn = briefly((table: Element) => {
  const skipped = new Map<Element, number>();
  if (!holdsMatch(table, "[colspan], [rowspan], [aria-colspan], [aria-rowspan]")) return skipped;
  for (const row of placedRows(table)) {
    let next = 0;
    for (const { cell, column } of row.filter(({ isFromAbove }) => !isFromAbove)) {
      if (column > next) skipped.set(cell, column - next);
      next = column + 1;
    }
  }
  return skipped;
});

/** For the cells of a row, how many columns before each are covered by another cell's span. */
export function spannedColumns(row: Element): ReadonlyMap<Element, number> {
  return skippedIn(closest(row, TABLES) ?? row);
}

/** What a cell with no text shows: the names of its icons, or the state of its checkbox. */
export function drawnIn(cell: Element): string {
  if (!cell.firstElementChild) return "";
  const box = cell.querySelector('input[type="checkbox"], input[type="radio"], [role="checkbox"], [role="switch"]');
  if (box) return checkedState(box) === true ? "checked" : "unchecked";
  return [...new Set([...cell.children].flatMap(iconsIn))].join(" ");
}
