// What snapshots and page reading share: rendered children, and where lines break.

import { words } from "../../shared/text.ts";
import {
  attributeNamesOf,
  firstChildOf,
  hasAttributes,
  matchesCss,
  nextSiblingOf,
  parentNodeOf,
  styleOf,
  tagOf,
} from "./direct.ts";
import type { Style } from "./style.ts";
import { isInline } from "./visibility.ts";

export const PHRASE_TAGS = words("abbr b cite code em i kbd small span strong sub sup time var");

/** Whether an element is a mere run of text, with no attribute that could give it a role, a name or a state. */
export function isBarePhrase(element: Element): boolean {
  return PHRASE_TAGS.has(tagOf(element)) && attributeNamesOf(element).every((name) => name === "class");
}

/** The page removed the place at which a paused walk stood. */
export class LostPlace extends Error {}

export function showsContent(element: Element, { display, computed }: Style): boolean {
  return display === "inline" || !hasAttributes(element) || computed.contentVisibility !== "hidden";
}

/**
 * Returns a function that gives each child in turn, and then nothing. It follows the live DOM, so that a walk which pauses
 * between pages goes on where it was. A generator for each element would be a tenth of a walk's time.
 */
export function renderedChildren(element: Element, style: Style, shadow: ShadowRoot | null): () => Node | null {
  const chosen = showsContent(element, style) ? chosenChildren(element)?.values() : [].values();
  if (chosen) return () => chosen.next().value ?? null;
  const parent = shadow ?? element;
  let child: Node | null = null;
  let following = firstChildOf(parent);
  return () => {
    if (!child) child = following;
    else if (parentNodeOf(child) === parent) child = nextSiblingOf(child);
    else if (following && parentNodeOf(following) === parent) child = following;
    else throw new LostPlace();
    following = child && nextSiblingOf(child);
    return child;
  };
}

/** What a closed `details` or a filled slot shows in place of its children. */
function chosenChildren(element: Element): Node[] | undefined {
  const tag = tagOf(element);
  if (tag === "details" && !(element as HTMLDetailsElement).open)
    return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
  const assigned = tag === "slot" ? (element as HTMLSlotElement).assignedNodes() : undefined;
  return assigned?.length ? assigned : undefined;
}

/** Whether the element begins a line of its own. Each of a drawing's labels is placed by itself. */
export function breaksLine(element: Element, display: string): boolean {
  if (tagOf(element) === "text") return true;
  if (tagOf(element) === "tspan") return matchesCss(element, "[x], [y]");
  return !isInline(display) && !(isPhrase(element) && isInFlexRow(element));
}

const PHRASES = words("a b code em i kbd small span strong time");

function isPhrase(element: Element): boolean {
  const tag = tagOf(element);
  return PHRASES.has(tag) || (tag.includes("-") && !element.firstElementChild);
}

/** CSS calls each item of such a row a block, but a person reads them as one line. */
function isInFlexRow({ parentElement }: Element): boolean {
  const style = parentElement && styleOf(parentElement);
  return style?.display.endsWith("flex") === true && style.flexDirection === "row";
}
