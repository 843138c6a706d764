// Whether a person can see what is in the layout: it may be transparent, clipped away, or parked where no scroll leads.

import { type Area, overlap } from "../../shared/geometry.ts";
import { matchesCss, styleOf, tagOf } from "../dom/direct.ts";
import { labelsOf } from "../dom/labels.ts";
import { currentTurn, onceATurn } from "../dom/memo.ts";
import { Style } from "../dom/style.ts";
import { hasEditContext, is, isSvg, lineage, parentOf } from "../dom/tree.ts";
import { isDrawnByLabel, isVisible, viewportArea } from "../dom/visibility.ts";
import { isEditorInput } from "./editors.ts";

/** How an element shows, and what that means for those inside it. */
export interface View {
  /** Boxes are in the viewport's coordinates, so they hold only for the turn in which they were measured. */
  readonly turn: object;
  /** Nothing inside can show. */
  readonly faded: boolean;
  /** The element is out of reach, although something inside may not be. */
  readonly parked: boolean;
  /** It is shrunk to a dot on purpose, for screen readers. */
  readonly forReaders: boolean;
  /** What scrolling can bring into view, for a child in the flow and for an absolutely positioned one. */
  readonly reach: Area;
  readonly reachOfAbsolute: Area;
}

const FAINT = 0.05;
const DOT = 2;
/** A pane that takes this much of the window's height is scrolled by the page's script, if not by the browser. */
const MAIN_PANE = 0.6;
const NOWHERE: Area = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
const EVERYWHERE: Area = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export function isUnseen({ faded, parked }: View): boolean {
  return faded || parked;
}

const screenArea = onceATurn(() => (innerWidth && innerHeight ? viewportArea() : EVERYWHERE));

const pageView = onceATurn((): View => {
  const root = document.documentElement;
  const own = styleOf(root);
  const body = styleOf(document.body ?? root);
  const { overflowX } = own.overflowX === "visible" ? body : own;
  const screen = screenArea();
  // A page that is locked behind a dialog will scroll again, so only its sides count as edges.
  const scrolled = scrollReach(document.scrollingElement ?? root, screen, body);
  const reach = /hidden|clip/.test(overflowX) ? { ...scrolled, left: screen.left, right: screen.right } : scrolled;
  return { turn: currentTurn(), faded: false, parked: false, forReaders: false, reach, reachOfAbsolute: reach };
});

const known = onceATurn(() => new Map<Element, View>());

export function viewOf(element: Element | null): View {
  const views = known();
  const unknown: Element[] = [];
  let view: View | undefined;
  for (const at of lineage(element)) {
    view = views.get(at);
    if (view) break;
    unknown.push(at);
  }
  view ??= pageView();
  for (const at of unknown.reverse()) {
    view = viewWithin(view, at, new Style(at));
    views.set(at, view);
  }
  return view;
}

/** `viewOf`, for a walk that has the parent's view at hand. */
export function viewWithin(parent: View, element: Element, { computed, display }: Style): View {
  let outer = parent.turn === currentTurn() ? parent : viewOf(parentOf(element));
  if (display === "contents") return outer;
  if (isUnseen(outer) && matchesCss(element, ":modal, :popover-open")) outer = pageView();
  if (outer.faded) return outer;
  if (Number(computed.opacity) < FAINT && !standsBehindItsDrawing(element)) return { ...outer, faded: true };
  if (display === "inline" || display === "table-cell" || outer.forReaders || !hasOwnBox(element)) return outer;

  const box = element.getBoundingClientRect();
  const { position, overflowY } = computed;
  const isCut = isCutAway(computed, position);
  if (box.width <= DOT && box.height <= DOT && box.width > 0 && (isCut || overflowY !== "visible"))
    return { ...outer, parked: false, forReaders: true };
  if ((isCut || isScaledAway(element, box)) && !standsBehindItsDrawing(element)) return { ...outer, faded: true };

  const around =
    position === "fixed" ? reachOfFixed(element, outer) : position === "absolute" ? outer.reachOfAbsolute : outer.reach;
  const parked = !touches(box, around) && (outer.parked || !standsBehindItsDrawing(element));
  const clips = overflowY !== "visible" && !passesOverflowOn(element);
  const reach = !clips ? around : parked ? NOWHERE : reachInside(element, box, computed, around);
  const reachOfAbsolute = position === "static" ? outer.reachOfAbsolute : reach;
  const isSame = parked === outer.parked && reach === outer.reach && reachOfAbsolute === outer.reachOfAbsolute;
  return isSame ? outer : { ...outer, parked, reach, reachOfAbsolute };
}

function hasOwnBox(element: Element): boolean {
  return !is(element, "option") && !is(element, "optgroup") && (!isSvg(element) || tagOf(element) === "svg");
}

function passesOverflowOn(element: Element): boolean {
  const root = document.documentElement;
  return element === root || (element === document.body && styleOf(root).overflowY === "visible");
}

/** A box with no width or height is judged by where it stands. */
function touches(box: Area, reach: Area): boolean {
  const meets = (from: number, to: number, start: number, end: number): boolean =>
    to - from < 1 ? from >= start - 1 && from <= end + 1 : to > start + 0.5 && from < end - 0.5;
  return meets(box.left, box.right, reach.left, reach.right) && meets(box.top, box.bottom, reach.top, reach.bottom);
}

function reachOfFixed(element: Element, outer: View): Area {
  const holdsFixed = (at: Element): boolean => at !== element && styleOf(at).transform !== "none";
  return lineage(element).some(holdsFixed) ? outer.reach : screenArea();
}

/** A pane scrolls away from the edge where its content starts, and never past that edge. */
function scrollReach(pane: Element, box: Area, { direction, flexDirection, writingMode }: CSSStyleDeclaration): Area {
  const startsRight = direction === "rtl" || flexDirection === "row-reverse" || writingMode === "vertical-rl";
  const startsBelow = flexDirection === "column-reverse";
  return {
    left: startsRight ? -Infinity : box.left - pane.scrollLeft,
    right: startsRight ? box.right - pane.scrollLeft : Infinity,
    top: startsBelow ? -Infinity : box.top - pane.scrollTop,
    bottom: startsBelow ? box.bottom - pane.scrollTop : Infinity,
  };
}

function reachInside(pane: Element, box: Area, style: CSSStyleDeclaration, around: Area): Area {
  const scrolled = scrollReach(pane, box, style);
  const clipped = overlap(box, around) ?? NOWHERE;
  const isMainPane = box.bottom - box.top >= innerHeight * MAIN_PANE && pane.scrollHeight > pane.clientHeight;
  const across = /auto|scroll/.test(style.overflowX) ? scrolled : style.overflowX === "visible" ? around : clipped;
  const down = /auto|scroll/.test(style.overflowY) || pane.scrollTop !== 0 || isMainPane ? scrolled : clipped;
  return { left: across.left, right: across.right, top: down.top, bottom: down.bottom };
}

function isScaledAway(element: Element, { width, height }: DOMRect): boolean {
  const laidOut = element as HTMLElement;
  return width * height < 1 && laidOut.offsetWidth * laidOut.offsetHeight > DOT * DOT;
}

/** Whether `clip` or `clip-path` leaves nothing. */
function isCutAway(style: CSSStyleDeclaration, position: string): boolean {
  const { clipPath } = style;
  if (clipPath !== "none") {
    const insets = /^inset\(([^)a-oq-wyz]*)/.exec(clipPath)?.[1]?.trim().split(" ");
    const [top = 0, right = top, bottom = top, left = right] =
      insets?.map((inset) => (inset.endsWith("%") ? Number.parseFloat(inset) : 0)) ?? [];
    if (top + bottom >= 100 || left + right >= 100 || /^circle\(0(px|%)/.test(clipPath)) return true;
  }
  if (position !== "absolute" && position !== "fixed") return false;
  const [top = 0, right = 9, bottom = 9, left = 0] = style.clip.match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
  return right - left <= 1 || bottom - top <= 1;
}

/** Pages hide a real control and draw their own in its place. The person uses it all the same. */
function standsBehindItsDrawing(element: Element): boolean {
  if (!is(element, "input") && !is(element, "select") && !is(element, "textarea") && !hasEditContext(element))
    return false;
  if (isEditorInput(element)) return true;
  const box = element.getBoundingClientRect();
  if (isDrawnByLabel(element) && labelsOf(element).some(isVisible)) return true;
  const parent = parentOf(element);
  if (!parent || !overlap(box, parent.getBoundingClientRect())) return false;
  const isTyped =
    matchesCss(element, 'textarea, input:not([role="combobox"])') &&
    /^(text|search|email|url|tel|password|number|textarea)$/.test((element as HTMLInputElement).type);
  return (
    !isTyped || [...parent.children].some((other) => other !== element && overlap(box, other.getBoundingClientRect()))
  );
}

const INKLESS = /^rgba\(.*, 0\)$|\/ 0\)$/;

/** Whether text is drawn in no colour, and not by a background, an outline or a shadow in its place. */
export function isInkless(element: Element, { computed, color }: Style): boolean {
  if (!INKLESS.test(color) || computed.textShadow !== "none") return false;
  const paintsText = (at: Element): boolean => styleOf(at).backgroundClip.includes("text");
  return (
    INKLESS.test(computed.webkitTextFillColor) &&
    computed.webkitTextStrokeWidth === "0px" &&
    !lineage(element).some(paintsText)
  );
}

/** Whether a person can see the element now, or once they have scrolled to it. */
export function isSeen(element: Element): boolean {
  const shows = (at: Element): boolean => isVisible(at) && !isUnseen(viewOf(at));
  return shows(element) || (isDrawnByLabel(element) && labelsOf(element).some(shows));
}

/** `isSeen`, for an element that was found by its text. */
export function isLegible(element: Element): boolean {
  const style = new Style(element);
  const isBlank = !element.firstElementChild && (style.hasNoFontSize || isInkless(element, style));
  return !isBlank && isSeen(element);
}
