// What snapshots and page reading share: rendered children, and where lines break.

import { words } from "../../shared/text.ts";
import type { Style } from "./style.ts";
import { firstChildOf, nextSiblingOf, parentNodeOf } from "./tree.ts";
import { isInline } from "./visibility.ts";

export const PHRASE_TAGS = words("abbr b cite code em i kbd small span strong sub sup time var");

/** Whether an element is a mere run of text, with no attribute that could give it a role, a name or a state. */
export function isBarePhrase(element: Element): boolean {
  return PHRASE_TAGS.has(element.localName) && element.getAttributeNames().every((name) => name === "class");
}

/** The page removed the place at which a paused walk stood. */
export class LostPlace extends Error {}

export function showsContent(element: Element, { display, computed }: Style): boolean {
  return display === "inline" || !element.hasAttributes() || computed.contentVisibility !== "hidden";
}

/** Follows the live DOM, so that a walk which pauses between pages goes on where it was. */
export function* renderedChildren(
  element: Element,
  style: Style,
  shadow: ShadowRoot | null,
): Generator<Node, undefined> {
  if (!showsContent(element, style)) return;
  const tag = element.localName;
  if (tag === "details" && !(element as HTMLDetailsElement).open) {
    const summary = element.querySelector(":scope > summary");
    if (summary) yield summary;
    return;
  }
  const assigned = tag === "slot" ? (element as HTMLSlotElement).assignedNodes() : [];
  if (assigned.length) {
    yield* assigned;
    return;
  }
  const parent = shadow ?? element;
  let child: Node | null = firstChildOf(parent);
  while (child) {
    const following: Node | null = nextSiblingOf(child);
    yield child;
    if (parentNodeOf(child) === parent) child = nextSiblingOf(child);
    else if (following && parentNodeOf(following) === parent) child = following;
    else throw new LostPlace();
  }
}

/** Whether the element begins a line of its own. Each of a drawing's labels is placed by itself. */
export function breaksLine(element: Element, display: string): boolean {
  if (element.localName === "text") return true;
  if (element.localName === "tspan") return element.matches("[x], [y]");
  return !isInline(display) && !(isPhrase(element) && isInFlexRow(element));
}

const PHRASES = words("a b code em i kbd small span strong time");

function isPhrase({ localName, firstElementChild }: Element): boolean {
  return PHRASES.has(localName) || (localName.includes("-") && !firstElementChild);
}

/** CSS calls each item of such a row a block, but a person reads them as one line. */
function isInFlexRow({ parentElement }: Element): boolean {
  const style = parentElement && getComputedStyle(parentElement);
  return style?.display.endsWith("flex") === true && style.flexDirection === "row";
}
