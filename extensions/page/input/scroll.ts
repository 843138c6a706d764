import { overlap } from "../../shared/geometry.ts";
import { descendants, elementAt, lineage } from "../dom/tree.ts";
import { isVisible, viewportArea } from "../dom/visibility.ts";

export type Direction = "up" | "down" | "left" | "right";

export interface Scrolled {
  moved: number;
  atEnd: boolean;
}

/** Leaves a little of the last screen in view, as Page Down does. */
const SCREENFUL = 0.85;

function isVertical(direction: Direction): boolean {
  return direction === "up" || direction === "down";
}

function range(pane: Element, vertical: boolean): number {
  return vertical ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;
}

function overflowOf(element: Element, vertical: boolean): string {
  return getComputedStyle(element)[vertical ? "overflowY" : "overflowX"];
}

/** Whether a person could scroll the element along the axis. */
export function scrolls(element: Element, vertical: boolean): boolean {
  if (range(element, vertical) < 1) return false;
  const rootOverflow = overflowOf(document.documentElement, vertical);
  if (element === document.scrollingElement) {
    // The body's overflow applies to the viewport when the root has none.
    const overflow = rootOverflow === "visible" && document.body ? overflowOf(document.body, vertical) : rootOverflow;
    return overflow !== "hidden" && overflow !== "clip";
  }
  if (element === document.documentElement || (element === document.body && rootOverflow === "visible")) return false;
  // Firefox does not report a textarea's own way of scrolling.
  return element.localName === "textarea"
    ? overflowOf(element, vertical) !== "hidden"
    : /auto|scroll/.test(overflowOf(element, vertical));
}

function largestPane(root: Element, vertical: boolean): Element | undefined {
  const screen = viewportArea();
  const size = (pane: Element): number => {
    const shown = overlap(pane.getBoundingClientRect(), screen);
    return shown ? (shown.right - shown.left) * (shown.bottom - shown.top) : 0;
  };
  const panes = descendants(root).filter((element) => scrolls(element, vertical) && isVisible(element));
  return panes.toArray().sort((a, b) => size(b) - size(a))[0];
}

/** The pane that a person would scroll: the one in an overlay, else the document, else the largest. */
export function paneFor(direction: Direction, element?: Element): Element | undefined {
  const vertical = isVertical(direction);
  const nearest = (from: Element | null): Element | undefined => lineage(from).find((at) => scrolls(at, vertical));
  if (element) return scrolls(element, vertical) ? element : (largestPane(element, vertical) ?? nearest(element));
  const centre = elementAt(innerWidth / 2, innerHeight / 2);
  const overlay = lineage(centre).find((at) => getComputedStyle(at).position === "fixed");
  const inOverlay = overlay && (scrolls(overlay, vertical) ? overlay : largestPane(overlay, vertical));
  const page = document.scrollingElement;
  return inOverlay ?? (page && scrolls(page, vertical) ? page : largestPane(document.documentElement, vertical));
}

export function scrollPane(pane: Element, direction: Direction, amount?: number): Scrolled {
  const vertical = isVertical(direction);
  const sign = direction === "down" || direction === "right" ? 1 : -1;
  const position = (): number => (vertical ? pane.scrollTop : pane.scrollLeft);
  const start = position();
  const distance = amount ?? Math.round((vertical ? pane.clientHeight : pane.clientWidth) * SCREENFUL);
  pane.scrollBy({ [vertical ? "top" : "left"]: sign * distance, behavior: "instant" });
  const end = position();
  // Right-to-left and reversed panes count from zero down.
  const { direction: writing, flexDirection } = getComputedStyle(pane);
  const reversed = vertical ? flexDirection === "column-reverse" : writing === "rtl";
  const limit = sign > 0 === !reversed ? range(pane, vertical) : 0;
  return { moved: Math.round(Math.abs(end - start)), atEnd: Math.abs(Math.abs(end) - limit) <= 1 };
}

export function reveal(element: Element): Scrolled {
  const before = element.getBoundingClientRect();
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const after = element.getBoundingClientRect();
  const moved = Math.round(Math.hypot(after.x - before.x, after.y - before.y));
  const pane = lineage(element).find((at) => at !== element && scrolls(at, true));
  return { moved, atEnd: !pane || range(pane, true) - pane.scrollTop <= 1 };
}
