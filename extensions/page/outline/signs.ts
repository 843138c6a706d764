// Which elements get a ref: everything that can be acted on, and nothing else.

import { sizeOf } from "../../shared/geometry.ts";
import { CONTROL_ROLES } from "../../shared/role-names.ts";
import { words } from "../../shared/text.ts";
import { attributeOf, closest, hasAttribute, hasAttributes, matchesCss, styleOf, tagOf } from "../dom/direct.ts";
import { onceATurn } from "../dom/memo.ts";
import { is, isSvg, referenced } from "../dom/tree.ts";
import { boxesOf, viewportArea } from "../dom/visibility.ts";
import { segmentsOf } from "../semantics/widgets.ts";
import type { Line } from "./line.ts";

/**
 * Why an element may be a control. `role` settles it. The others are weighed against what the element holds: an
 * `inviting` one tells the person that it can be used, and a `listening` one may only be passing events on.
 */
export type Sign = "role" | "inviting" | "listening" | "cell";

/** What the elements around one say about it. */
export interface Surroundings {
  /** A cursor is inherited, so it is a sign only where it begins. */
  readonly cursor: string;
  /** The role of the nearest control around it, if any. */
  readonly control?: string;
  /** An element that takes the presses for each of its children. */
  readonly itemsOf?: Element;
}

const GRABS = /^(grab|grabbing|move|all-scroll|\w+-resize)$/;
const WIRED = "[onclick], [ondblclick], [onmousedown], [onmouseup], [onpointerdown]";
/** A control of more lines than this, with nothing that invites a press, is a region that delegates. */
const MOST_LINES = 4;
const MOST_ITEMS = 60;

export function isGrabbed(cursor: string): boolean {
  return GRABS.test(cursor);
}

export function signOf(
  element: Element,
  role: string,
  cursor: string,
  listens: boolean,
  around: Surroundings,
): Sign | undefined {
  if (CONTROL_ROLES.has(role) || (role === "row" && isChoosableRow(element))) return "role";
  if (role === "group" && segmentsOf(element).length) return "role";
  if (is(element, "body") || is(element, "html") || is(element, "form") || role === "iframe") return undefined;
  const isMarked = hasAttributes(element);
  if (isMarked && matchesCss(element, "audio[controls], video[controls]")) return "role";
  const isWired = listens || (isMarked && matchesCss(element, WIRED));
  if (around.control === "button" || around.control === "link") return isWired ? "listening" : undefined;
  const invites = cursor === "pointer" || isGrabbed(cursor);
  if (invites && (cursor !== around.cursor || isWired)) return "inviting";
  if (around.itemsOf && element.parentElement === around.itemsOf) return invites ? "inviting" : "listening";
  if (isMarked && attributeOf(element, "draggable") === "true") return "inviting";
  const tabIndex = isMarked ? attributeOf(element, "tabindex") : null;
  // A negative tabindex mostly marks where a script parks the focus; in a grid it marks the other cells.
  if (role === "gridcell" && (tabIndex !== null || (around.control !== "row" && element.textContent.trim())))
    return "cell";
  return isWired || (tabIndex !== null && Number(tabIndex) >= 0) ? "listening" : undefined;
}

/** A row that is chosen as a whole, as in the grid that a combobox opens. */
function isChoosableRow(row: Element): boolean {
  if (row.querySelector(':scope > :is(th, [role="columnheader"]):last-child')) return false;
  if (hasAttribute(row, "tabindex") || hasAttribute(row, "aria-selected")) return true;
  const grid = closest(row, '[role="grid"], [role="treegrid"]');
  return (
    grid !== null &&
    popups().some((popup) => popup.contains(grid)) &&
    !grid.querySelector(':is(td, [role="gridcell"]):is([tabindex], :has(button))')
  );
}

const popups = onceATurn(() =>
  [...document.querySelectorAll('[role="combobox"], [aria-haspopup="grid"]')].flatMap((owner) => [
    ...referenced(owner, "aria-controls"),
    ...referenced(owner, "aria-owns"),
  ]),
);

/** Whether an element with a sign is really a list of separate things, each to be pressed by itself. */
export function holdsItems(element: Element, sign: Sign): boolean {
  const count = element.childElementCount;
  if (sign === "role" || sign === "cell" || count < 2 || count > MOST_ITEMS || isSvg(element) || is(element, "tr"))
    return false;
  const [first, ...rest] = [...element.children] as [Element, ...Element[]];
  if (rest.some((other) => tagOf(other) !== first.localName)) return false;
  const sharesData = first
    .getAttributeNames()
    .some(
      (name) =>
        name.startsWith("data-") &&
        new Set([first, ...rest].map((item) => attributeOf(item, name) ?? first.getAttribute(name))).size === count,
    );
  if (is(first, "li") || sharesData) return true;
  const sharesClass = (other: Element): boolean =>
    [...first.classList].every((name) => other.classList.contains(name)) ||
    [...other.classList].every((name) => first.classList.contains(name));
  return sign === "inviting" && [first, ...rest].every((item) => item.classList.length > 0 && sharesClass(item));
}

/** Weighs a sign against the first lines of the element's content. */
export function isOwnControl(element: Element, role: string, sign: Sign, content: readonly Line[]): boolean {
  if (sign === "role") return true;
  const controls = content.filter(({ actionable }) => actionable);
  // The box around a combobox, with the value that it shows, is part of that control.
  if (controls.length === 1 && controls[0]?.role === "combobox" && role === "generic") return false;
  const hasOwnText = content.some(
    (line) => !line.actionable && /[\p{L}\p{N}]/u.test(line.name) && !controls.some(({ depth }) => depth < line.depth),
  );
  if (controls.length) {
    // A listener on a record opens it. One on any other wrapper is there for the controls inside.
    const isRecord = role === "row" || role === "listitem" || role === "article";
    return hasOwnText && (sign === "inviting" || (sign === "listening" && isRecord));
  }
  if (
    sign === "listening" &&
    (content.length > MOST_LINES || /^(table|list|rowgroup|dialog|alertdialog|main)$/.test(role))
  )
    return false;
  if (content.length) return true;
  // With nothing to read, it has to be big enough to hit. What fills the window is a backdrop.
  const [box] = boxesOf(element);
  if (styleOf(element).pointerEvents === "none") return false;
  const isBackdrop = sizeOf(box) > sizeOf(viewportArea()) * 0.9 && !is(element, "canvas");
  return box !== undefined && box.width > 2 && box.height > 2 && !isBackdrop;
}

const PRESSED_ALIKE = words("button clickable link menuitem option tab");

/** Whether a control's only inner control is the same thing again. */
export function isSameControl(outer: Line, inner: Line): boolean {
  const isAlike = inner.role === "clickable" || (PRESSED_ALIKE.has(outer.role) && PRESSED_ALIKE.has(inner.role));
  return (
    isAlike &&
    outer.owner.textContent.trim() === inner.owner.textContent.trim() &&
    /^( hint=.*| draggable)?$/.test(inner.states)
  );
}
