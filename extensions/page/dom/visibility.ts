import { type Area, overlap } from "../../shared/geometry.ts";
import { words } from "../../shared/text.ts";
import { styleOf, tagOf } from "./direct.ts";
import { labelsOf } from "./labels.ts";
import { childrenOf, hasEditContext, is, isElement, isText, lineage, parentOf } from "./tree.ts";

export const NEVER_SHOWN = words("head script style template noscript datalist title desc defs metadata");

export function isInline(display: string): boolean {
  return display.startsWith("inline") || display === "contents" || display.startsWith("ruby") || display === "math";
}

/** Whether nothing inside the element can show, whatever its descendants' own styles say. */
export function hidesSubtree(element: Element, style: CSSStyleDeclaration, display = style.display): boolean {
  if (display === "none" || display === "" || NEVER_SHOWN.has(tagOf(element))) return true;
  if (display === "inline" || display === "contents" || style.overflowY === "visible") return false;
  // A collapsed panel. The root and the body pass their overflow on to the viewport, and so clip nothing.
  if (element === document.body || element === document.documentElement) return false;
  const { width, height } = element.getBoundingClientRect();
  return (width === 0 || height === 0) && !isControlTag(element) && !holdsEscapee(element, style);
}

function isControlTag(element: Element): boolean {
  return hasEditContext(element) || is(element, "input") || is(element, "textarea") || is(element, "select");
}

/** Positioned children can show outside a clipping parent, and code editors keep their input in one. */
function holdsEscapee(element: Element, style: CSSStyleDeclaration): boolean {
  return [...childrenOf(element)].filter(isElement).some((child) => {
    const { position } = styleOf(child);
    return position === "fixed" || (position === "absolute" && (style.position === "static" || is(child, "textarea")));
  });
}

/** Whether the element is in the rendered part of the page, although it may have no size. */
export function isRendered(element: Element): boolean {
  if (!element.isConnected) return false;
  let inner: Element | undefined;
  for (const at of lineage(element)) {
    const style = styleOf(at);
    if (hidesSubtree(at, style)) return false;
    if (inner && style.contentVisibility === "hidden") return false;
    if (inner && is(at, "details") && !at.open && !is(inner, "summary")) return false;
    inner = at;
  }
  return true;
}

/** The boxes that a pointer could land on: the element's own, or its content's if it has none. */
export function boxesOf(element: Element): DOMRect[] {
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length || styleOf(element).display === "none") return own;
  return [...childrenOf(element)].flatMap((child) => {
    if (isElement(child)) return boxesOf(child);
    if (!isText(child)) return [];
    const range = new Range();
    range.selectNodeContents(child);
    return [...range.getClientRects()].filter(hasArea);
  });
}

function hasArea(box: DOMRect): boolean {
  return box.width > 0 && box.height > 0;
}

export function isVisible(element: Element): boolean {
  return styleOf(element).visibility === "visible" && boxesOf(element).length > 0 && isRendered(element);
}

export function isFloating(element: Element): boolean {
  return /fixed|absolute/.test(styleOf(element).position);
}

/** Controls that pages hide in order to draw their own inside the label. */
export function isDrawnByLabel(element: Element): element is HTMLInputElement {
  return is(element, "input") && ["checkbox", "radio", "file"].includes(element.type);
}

/** Whether a person sees the element, or the label that stands in for it. */
export function isPresented(element: Element): boolean {
  return isVisible(element) || (isDrawnByLabel(element) && labelsOf(element).some(isVisible));
}

export function viewportArea(): Area {
  return { left: 0, top: 0, right: visualViewport?.width ?? innerWidth, bottom: visualViewport?.height ?? innerHeight };
}

/** The part of the viewport in which the element can show, given the panes that clip it. */
export function windowOnto(element: Element): Area | undefined {
  let area: Area | undefined = viewportArea();
  let { position } = styleOf(element);
  for (let at = parentOf(element); at && at !== document.body && area && position !== "fixed"; at = parentOf(at)) {
    const style = styleOf(at);
    if (position === "absolute" && style.position === "static") continue;
    position = style.position;
    const clips = style.overflowY !== "visible" && !["inline", "contents"].includes(style.display);
    if (clips && at !== document.documentElement) area = overlap(area, at.getBoundingClientRect());
  }
  return area;
}
