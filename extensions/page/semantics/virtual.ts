// Lists and editors that keep room for all of their items, and draw only those in view.

import { missing } from "../../shared/gaps.ts";
import { words } from "../../shared/text.ts";
import { attributeOf, hasAttribute, styleOf, tagOf } from "../dom/direct.ts";
import { holdsMatch } from "../dom/matches.ts";
import { is, lineage } from "../dom/tree.ts";
import { roleOf } from "./roles.ts";

export const PARTLY_DRAWN = missing(
  "a list or an editor draws only the part that is in view; scroll it, and read again",
);

/** A virtual list draws a few screens at most, so one with more children than this is not one. */
const MOST_ITEMS = 500;
const LEAST_ROOM = 100;
const COUNTED_ROLES = words("feed grid list listbox table tree treegrid");

/** Whether the element holds, or keeps the room for, items that are not in the DOM. */
export function lacksItems(element: Element, role: string): boolean {
  return (COUNTED_ROLES.has(role) && countsMore(element)) || (hasAttribute(element, "style") && keepsRoom(element));
}

/** The same question, asked of what lies around or inside an element that is read by itself. */
export function isPartOfVirtual(element: Element): boolean {
  const lacks = (at: Element): boolean => lacksItems(at, roleOf(at));
  const around = lineage(element).take(4).toArray();
  const beside = around.flatMap((at) => [at.parentElement?.firstElementChild, at.parentElement?.lastElementChild]);
  return (
    around.some(lacks) ||
    beside.some((other) => other && !other.textContent.trim() && [other, ...other.children].some(lacks))
  );
}

export function holdsVirtual(element: Element): boolean {
  return [element, ...element.querySelectorAll("[style]")].some((at) => lacksItems(at, roleOf(at)));
}

function countsMore(list: Element): boolean {
  const rows = attributeOf(list, "aria-rowcount");
  if (rows === null && !holdsMatch(list, "[aria-setsize]")) return false;
  const stated = Number(
    rows ??
      list.querySelector(":scope > [aria-setsize], :scope > * > [aria-setsize]")?.getAttribute("aria-setsize") ??
      0,
  );
  return (
    stated !== 0 && (stated < 0 || stated > list.querySelectorAll(rows ? 'tr, [role="row"]' : "[aria-setsize]").length)
  );
}

function keepsRoom(element: Element): boolean {
  const { height, minHeight, paddingTop, paddingBottom } = (element as HTMLElement).style;
  if (
    ![height, minHeight, paddingTop, paddingBottom].some(
      (size) => size.endsWith("px") && Number.parseFloat(size) >= LEAST_ROOM,
    )
  )
    return false;
  // The room is kept by what holds the items, or by an empty spacer among them.
  const holder = lineage(element).take(4).find(hasText);
  const items = holder ? itemsIn(holder) : [];
  const [first] = items;
  if (!holder || !first || items.length < 3 || items.filter((item) => isAlike(item, first)).length < items.length * 0.8)
    return false;
  const boxes = items.map((item) => item.getBoundingClientRect());
  const extent = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  const drawn =
    holder === element
      ? extent
      : Math.min(
          extent,
          boxes.reduce((sum, box) => sum + box.height, 0),
        );
  const blank = holder.scrollHeight - drawn;
  const pane = lineage(holder).find(
    (at) => styleOf(at).overflowY !== "visible" && at.scrollHeight > at.clientHeight + 1,
  );
  if (
    pane &&
    pane !== document.body &&
    pane !== document.documentElement &&
    pane.scrollHeight < holder.scrollHeight * 1.2
  )
    return drawn >= pane.clientHeight * 0.75 && blank > (2 * drawn) / items.length;
  // A page has many other reasons for an empty stretch.
  return drawn >= innerHeight / 2 && blank > Math.max(2 * innerHeight, drawn);
}

function hasText(element: Element): boolean {
  return element.childElementCount > MOST_ITEMS || element.textContent.trim() !== "";
}

function itemsIn(holder: Element): Element[] {
  if (holder.childElementCount > MOST_ITEMS) return [];
  const filled = [...holder.children].filter(hasText);
  const inner = filled.length === 1 ? filled[0] : filled.find((child) => is(child, "tbody"));
  return inner ? itemsIn(inner) : filled;
}

function isAlike(item: Element, other: Element): boolean {
  return tagOf(item) === tagOf(other) && item.classList[0] === other.classList[0];
}
