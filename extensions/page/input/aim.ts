// Whether an element is ready for input, and where the pointer must go to reach it.

import { Failure } from "../../shared/failure.ts";
import { overlap, type Point } from "../../shared/geometry.ts";
import { oneLine, quote } from "../../shared/text.ts";
import { outOfFrame } from "../dom/frames.ts";
import { labelsOf } from "../dom/labels.ts";
import { elementAt, is, isSvg, lineage, within } from "../dom/tree.ts";
import { boxesOf, isDrawnByLabel, isVisible, viewportArea, windowOnto } from "../dom/visibility.ts";
import { mention } from "../locate/locate.ts";
import { editorSurface } from "../semantics/editors.ts";
import { openModal } from "../semantics/modal.ts";
import { nameOf } from "../semantics/names.ts";
import { roleOf } from "../semantics/roles.ts";
import { masker } from "../semantics/secrets.ts";
import { isDisabled } from "../semantics/states.ts";
import { viewOf } from "../semantics/view.ts";
import { isTucked, widgetAround } from "../semantics/widgets.ts";

export interface Aim extends Point {
  /** Changes when the element moves or is resized. */
  place: string;
  animating: boolean;
}

const OWN_CLICK =
  'a[href], button, input, select, textarea, summary, [role="button"], [role="link"], [role="checkbox"]';
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];
const MOVES =
  /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|padding|offset|(max|min)?[wW]idth|(max|min)?[hH]eight)/;

/** Controls that libraries hide or cover, and draw in their own way. */
const DRAWN = 'select, input:is([type="checkbox"], [type="radio"], [type="range"], [type="file"]), [role="combobox"]';
const OVERLAY = '[role="dialog"], [role="progressbar"], [role="status"], [role="alert"], [aria-busy="true"]';
const LINKED_ROLES = ':is([role="tab"], [role="menuitem"], [role="option"], [role="treeitem"], [role="button"], li)';

/** What a person points at to use the element, best first. */
export function surfacesOf(element: Element): Element[] {
  const own = [editorSurface(element) ?? element, ...(isDrawnByLabel(element) ? labelsOf(element) : [])];
  const inner = element.matches(LINKED_ROLES) ? element.querySelector("a, button") : null;
  if (inner && saysTheSame(inner, element)) return [inner, ...own];
  // A field that is not displayed at all has been put away, with no widget in its place.
  const isStoodInFor =
    element.matches(DRAWN) && element.checkVisibility({ visibilityProperty: true }) && isTucked(element);
  const box = isStoodInFor
    ? lineage(element)
        .drop(1)
        .take(3)
        .find((at) => within(at, widgetAround(element)) && isVisible(at) && !viewOf(at).forReaders)
    : undefined;
  return box && !own.slice(1).some(isVisible) ? [...own, box] : own;
}

function saysTheSame(inner: Element, outer: Element): boolean {
  return inner.textContent.trim() !== "" && inner.textContent.trim() === outer.textContent.trim();
}

/** Whether pressing on `hit` acts on the element. */
export function reaches(hit: Element | null, element: Element): boolean {
  if ([...surfacesOf(element), ...labelsOf(element)].some((surface) => within(hit, surface))) return true;
  return hit !== null && (isOwnCover(hit, element) || showsThrough(hit, element));
}

/** A combobox lies under the value that it shows. */
function isOwnCover(hit: Element, control: Element): boolean {
  if (!control.matches(DRAWN) || !within(hit, widgetAround(control))) return false;
  const around = lineage(hit)
    .filter((at) => !within(control, at))
    .toArray();
  const isVeil = (at: Element): boolean =>
    at.matches(`${OVERLAY}, ${OWN_CLICK}`) || /wait|progress|not-allowed/.test(getComputedStyle(at).cursor);
  const fits = hit.getBoundingClientRect().height <= widgetAround(control).getBoundingClientRect().height + 2;
  return fits && around.length > 0 && !around.some(isVeil);
}

/** A label that lets the pointer through is pressed by way of the shape or the control that it is on. */
function showsThrough(hit: Element, label: Element): boolean {
  if (getComputedStyle(label).pointerEvents !== "none" || label.closest(OWN_CLICK) === label) return false;
  if (isSvg(label))
    return (
      isSvg(hit) &&
      hit.localName !== "svg" &&
      hit.closest("svg") === label.closest("svg") &&
      (label.compareDocumentPosition(hit) & Node.DOCUMENT_POSITION_PRECEDING) !== 0
    );
  return within(label, hit) && hit.closest(`${OWN_CLICK}, ${LINKED_ROLES}`) !== null;
}

/** Whether `hit` is a control of its own inside the element, such as a link in a card or a label. */
function isDiverted(hit: Element, element: Element): boolean {
  const owner = lineage(hit).find((at) => at === element || is(at, "label") || at.matches(OWN_CLICK));
  return owner !== undefined && owner !== element && !is(owner, "label") && !saysTheSame(owner, element);
}

export function requireEnabled(element: Element): void {
  const control = is(element, "label") ? (element.control ?? element) : element;
  if (isDisabled(control)) {
    throw new Failure("element_disabled", `${mention(control)} is disabled`, "do what enables it first");
  }
}

export function visibleSurfaces(element: Element): Element[] {
  const surfaces = surfacesOf(element).filter(isVisible);
  if (surfaces.length) return surfaces;
  const hint = is(element, "option") ? "use select_option on its select" : "open or hover over what reveals it first";
  throw new Failure("element_hidden", `${mention(element)} is not visible`, hint);
}

/** Scrolls as needed to find a point that reaches the element. */
export function aimAt(element: Element): Aim {
  const surfaces = visibleSurfaces(element);
  let cover: Element | undefined;
  const scrolled: [pane: Element, left: number, top: number][] = [];
  // The last two placements get a target out from under a sticky header or footer.
  for (const block of [undefined, "center", "end", "start"] as const) {
    let diverted: Aim | undefined;
    if (block === "center")
      scrolled.push(...lineage(element).map((at): [Element, number, number] => [at, at.scrollLeft, at.scrollTop]));
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
      for (const point of pointsOn(surface, block === undefined)) {
        const hit = elementAt(point.x, point.y);
        if (!hit || !reaches(hit, element)) cover ??= hit ?? undefined;
        else if (isDiverted(hit, element)) diverted ??= aimFor(surface, point);
        else return aimFor(surface, point);
      }
    }
    if (diverted) return diverted;
  }
  for (const [pane, left, top] of scrolled) pane.scrollTo({ left, top, behavior: "instant" });
  throw cover ? covered(element, cover) : offScreen(element);
}

export function placeOf(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height].join();
}

function aimFor(surface: Element, point: Point): Aim {
  return { ...point, place: placeOf(surface), animating: isAnimating(surface) };
}

function* pointsOn(surface: Element, onlyIfCentreShows: boolean): Generator<Point, undefined> {
  const area = windowOnto(surface);
  for (const box of boxesOf(surface).slice(0, 8)) {
    const shown = area && overlap(box, area);
    if (!shown) continue;
    const [width, height] = [shown.right - shown.left, shown.bottom - shown.top];
    // A sliver at the edge of the screen is not in view yet.
    if (onlyIfCentreShows && height < Math.min(box.height, area.bottom - area.top) / 2) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        // Whole pixels, since that is what mouse events carry.
        yield { x: Math.floor(shown.left + width * across), y: Math.floor(shown.top + height * down) };
      }
    }
  }
}

function isAnimating(surface: Element): boolean {
  return lineage(surface).some((at) =>
    at.getAnimations().some(({ playState, effect }) => {
      if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
      return effect
        .getKeyframes()
        .some((frame) => Object.keys(frame).some((key) => key !== "offset" && MOVES.test(key)));
    }),
  );
}

function covered(element: Element, hit: Element): Failure {
  if (within(element, hit) && !is(hit, "dialog")) {
    const cause = `${mention(element)} does not take the pointer: ${mention(hit)} is hit instead`;
    return new Failure("element_covered", cause, "act on that, or close what blocks the page");
  }
  // The panel as a whole says more than the part of it that was hit.
  const outside = lineage(hit).filter((at) => !within(element, at));
  const panel = outside.find((at) => /^(fixed|absolute|sticky)$/.test(getComputedStyle(at).position)) ?? hit;
  return new Failure("element_covered", `${mention(element)} is covered by ${mention(panel)}`, wayPast(panel));
}

function wayPast(panel: Element): string {
  const front = openModal() ?? panel;
  const ways = [...front.querySelectorAll('button, a[href], [role="button"], input[type="submit"]')]
    .filter(isVisible)
    .map((control) => ({ role: roleOf(control), name: oneLine(nameOf(control)) }))
    .filter(({ name }) => name !== "" && name.length <= 40 && masker.mask(name) === name)
    .sort((a, b) => Number(a.role === "link") - Number(b.role === "link"))
    .slice(0, 4)
    .map(({ role, name }) => `role=${role}[name=${quote(name)}]`);
  return ways.length
    ? `deal with that first; it has ${ways.join(", ")}`
    : "send_keys Escape may close it; if it is a spinner, wait for it to be hidden";
}

function offScreen(element: Element): Failure {
  return new Failure(
    "element_hidden",
    `${mention(element)} cannot be scrolled into view`,
    "open what reveals it first",
  );
}

/** Maps a point in a child frame to this viewport, scrolling until the pointer could reach it. */
export function aimThrough(frame: Element, inner: Point): Aim {
  visibleSurfaces(frame);
  const panes = lineage(frame).drop(1);
  for (;;) {
    const point = outOfFrame(frame, inner);
    const hit = elementAt(point.x, point.y);
    if (hit === frame) return aimFor(frame, point);
    const pane = panes.next().value;
    if (!pane) throw hit ? covered(frame, hit) : offScreen(frame);
    const { left, top, right, bottom } =
      pane === document.scrollingElement ? viewportArea() : pane.getBoundingClientRect();
    pane.scrollBy({ left: point.x - (left + right) / 2, top: point.y - (top + bottom) / 2, behavior: "instant" });
  }
}
