// What is in front of the person when a dialog blocks the page, and when `aria-hidden` is to be believed.

import type { Gap } from "../../shared/gaps.ts";
import { overlap, sizeOf } from "../../shared/geometry.ts";
import { attributeOf, hasAttribute, matchesCss, styleOf } from "../dom/direct.ts";
import { everyMatch } from "../dom/matches.ts";
import { briefly, onceATurn } from "../dom/memo.ts";
import {
  elementAt,
  focusedElement,
  inOrder,
  isSvg,
  lineage,
  parentOf,
  rootElement,
  shadowOf,
  within,
} from "../dom/tree.ts";
import { boxesOf, isFloating, viewportArea, windowOnto } from "../dom/visibility.ts";
import { isIconFont } from "./icons.ts";
import { hasAuthorName } from "./roles.ts";
import { isSeen, isUnseen, type View, viewOf } from "./view.ts";

const DIALOGS = 'dialog[open], [role="dialog"], [role="alertdialog"], [aria-modal="true"]';
const POPUPS = `${DIALOGS}, [role="alert"], [role="status"], [role="menu"], [role="listbox"], [role="tooltip"], :popover-open`;
const OPERABLE = ':is(a[href], button, input, select, textarea, [tabindex]):not([tabindex="-1"], [type="hidden"])';
const SAMPLES = 6;
/** A veil covers this much of the window, and takes this share of the points beside its dialog. */
const MOST = 0.75;

export const BEHIND_DIALOG: Gap = {
  kind: "aside",
  note: "a dialog is open, and the page behind it is left out; close it, or give a selector",
};

/** What the pointer would reach at points spread over the window. */
export const sampledHits = onceATurn(() => {
  const { right, bottom } = viewportArea();
  const along = Array.from({ length: SAMPLES }, (_, step) => (step + 0.5) / SAMPLES);
  return along.flatMap((x) => along.map((y) => elementAt(x * right, y * bottom))).filter((hit) => hit !== null);
});

/** Whether the pointer can reach the element, at its middle or near a corner. */
export function isUncovered(element: Element): boolean {
  const shown = overlap(boxesOf(element)[0] ?? new DOMRect(), viewportArea());
  if (!shown) return false;
  const { left, top, right, bottom } = shown;
  return [0.5, 0.1, 0.9].some((at) =>
    within(elementAt(left + (right - left) * at, top + (bottom - top) * at), element),
  );
}

/** Whether a layer with nothing of its own, apart from the dialog, keeps the pointer from the page. */
function isVeiled(dialog?: Element): boolean {
  if (document.body && styleOf(document.body).pointerEvents === "none") return true;
  const screen = viewportArea();
  const ownText = (layer: Element): number =>
    layer.textContent.trim().length - (dialog && layer.contains(dialog) ? dialog.textContent.trim().length : 0);
  const isVeil = briefly(
    (hit: Element) =>
      sizeOf(overlap(hit.getBoundingClientRect(), screen)) >= sizeOf(screen) * MOST &&
      ownText(hit) < 20 &&
      lineage(hit).some(isFloating),
  );
  const beside = sampledHits().filter((hit) => !dialog || !within(hit, dialog));
  if (!beside.length) return dialog !== undefined && lineage(dialog).some(isFloating);
  return beside.filter(isVeil).length >= beside.length * (dialog ? MOST : 0.5);
}

/** The dialog that blocks the page. Its markup is not enough: many a banner calls itself modal, and blocks nothing. */
export const openModal = onceATurn((): Element | undefined => {
  const fromHits = (): Element[] =>
    [elementAt(innerWidth / 2, innerHeight / 2), focusedElement()].flatMap((at) =>
      lineage(at)
        .filter((each) => each.matches(DIALOGS))
        .toArray(),
    );
  const inShadows = document.activeElement && shadowOf(document.activeElement) ? fromHits() : [];
  const dialogs = [...new Set([...everyMatch(DIALOGS), ...inShadows])].filter(
    (each) => isSeen(each) && isUncovered(each),
  );
  return dialogs.findLast((dialog) => dialog.matches(":modal") || isVeiled(dialog));
});

/** The parts of the page that are not behind a modal dialog, in order: the whole, or the dialog and what floats over it. */
export function partsInFront(): Element[] {
  const modal = openModal();
  const root = rootElement();
  if (!modal) return root ? [root] : [];
  const layerOf = (inner: Element): Element | undefined =>
    lineage(inner)
      .filter((at) => !within(modal, at) && isFloating(at))
      .toArray()
      .at(-1);
  const portals = [...(document.body?.children ?? [])].flatMap((child) => [
    child,
    ...(child.childElementCount < 10 ? child.children : []),
  ]);
  const above = [...portals.filter(isFloating), ...document.querySelectorAll(POPUPS)].filter(
    (each) => !within(modal, each) && isUncovered(each),
  );
  const parts = new Set([
    modal,
    ...above.map((each) => layerOf(each) ?? each),
    ...sampledHits().flatMap((hit) => layerOf(hit) ?? []),
  ]);
  return inOrder([...parts].filter((part) => !lineage(part).some((at) => at !== part && parts.has(at))));
}

const isPageVeiled = onceATurn(() => openModal() !== undefined || isVeiled());

/**
 * Whether `inert` or `aria-hidden` leaves the element out. Pages forget to take `aria-hidden` off what they show, so it
 * counts only for what is unseen, covered or decoration. Inside a control, whose name says it all, it always counts.
 */
export function isLeftOut(element: Element, view: View, inControl: boolean): boolean {
  if (hasAttribute(element, "inert")) return true;
  if (attributeOf(element, "aria-hidden")?.toLowerCase() !== "true") return false;
  if (inControl || isUnseen(view) || view.forReaders || isDecoration(element)) return true;
  const isOnScreen = boxesOf(element).some((box) => overlap(box, windowOnto(element) ?? new DOMRect()));
  if (!isOnScreen) return isPageVeiled();
  return !isUncovered(element) && !sampledHits().some((hit) => within(hit, element));
}

function isDecoration(element: Element): boolean {
  if (matchesCss(element, `${POPUPS}, ${OPERABLE}`) || element.querySelector(OPERABLE)) return false;
  if (
    isSvg(element) ||
    hasAttribute(element, "tabindex") ||
    !/[\p{L}\p{N}]{2}/u.test(element.textContent) ||
    isIconFont(element)
  )
    return true;
  // Pages often say a thing twice: once for the eye, and once for screen readers.
  const parent = parentOf(element);
  const hasTwin = [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.textContent.trim() && viewOf(other).forReaders,
  );
  return hasTwin || (parent !== null && hasAuthorName(parent) && !parent.matches(POPUPS));
}
