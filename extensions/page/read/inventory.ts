import type { Lacking, PageItem, PageStateResult, PageTable } from "../../protocol.gen.ts";
import type { Gap } from "../../shared/gaps.ts";
import { CONTROL_ROLES, LANDMARK_ROLES } from "../../shared/role-names.ts";
import { oneLine } from "../../shared/text.ts";
import type { ChangeTracker } from "../changes/change-tracker.ts";
import { is } from "../dom/tree.ts";
import { type Line, refFor } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { masker, shownValue } from "../semantics/secrets.ts";
import { CHECKABLE_ROLES, checkedState, currentValue, headingLevel, isDisabled } from "../semantics/states.ts";
import { pageLines } from "./page-lines.ts";
import { tableRows } from "./table-data.ts";

export type Inventory = Omit<PageStateResult, "url" | "title" | keyof Lacking | "changes"> & { gaps: Gap[] };
type ListName = Exclude<keyof Inventory, "tables" | "complete" | "gaps">;

/** The most items in a list, and rows in all tables. */
const INVENTORY_LIMIT = 300;

function listFor({ role }: Line): ListName | undefined {
  if (role === "heading") return "headings";
  if (role === "link") return "links";
  if (role === "img") return "images";
  if (LANDMARK_ROLES.has(role)) return "landmarks";
  if (/^(button|clickable|menuitem|tab)$/.test(role)) return "buttons";
  return CONTROL_ROLES.has(role) && role !== "option" ? "inputs" : undefined;
}

export function takeInventory(tracker: ChangeTracker, refs: Refs): Inventory {
  const inventory: Inventory = {
    headings: [],
    landmarks: [],
    links: [],
    buttons: [],
    inputs: [],
    images: [],
    tables: [],
    complete: true,
    gaps: [],
  };
  let rowsLeft = INVENTORY_LIMIT;
  for (const line of pageLines(tracker)) {
    if (line.gap) inventory.gaps.push(line.gap);
    const list = listFor(line);
    if (list && inventory[list].length >= INVENTORY_LIMIT) inventory.complete = false;
    else if (list) inventory[list].push(itemFor(line, list, refs));
    else if (/^(table|grid|treegrid)$/.test(line.role) && !line.invisible) {
      const table = tableOf(line, rowsLeft + 1);
      if (table.rows.length > rowsLeft) {
        table.rows.pop();
        inventory.complete = false;
      }
      rowsLeft -= table.rows.length;
      if (table.rows.length) inventory.tables.push(table);
    }
  }
  return inventory;
}

function itemFor(line: Line, list: ListName, refs: Refs): PageItem {
  const { owner, role } = line;
  const value = currentValue(owner);
  return {
    role: list === "landmarks" || list === "inputs" ? role : undefined,
    name: masker.mask(line.name),
    ref: refFor(line, refs),
    level: role === "heading" ? headingLevel(owner) : undefined,
    href: is(owner, "a") ? masker.mask(owner.href) : undefined,
    src: is(owner, "img") && !owner.src.startsWith("data:") ? owner.src : undefined,
    type: is(owner, "input") ? owner.type : undefined,
    value: value && masker.mask(shownValue(owner, value)),
    checked: CHECKABLE_ROLES.has(role) ? checkedState(owner) === true : undefined,
    invisible: line.invisible || undefined,
    disabled: (line.actionable && isDisabled(owner)) || undefined,
  };
}

function tableOf({ owner, name }: Line, limit: number): PageTable {
  return {
    name: name || undefined,
    rows: tableRows(owner)
      .take(limit)
      .map((row) => row.map(oneLine))
      .toArray(),
  };
}
