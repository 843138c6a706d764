// Code editors draw their own text and take input through a hidden field, whose value is not their content.

import { platform } from "../dom/platform.ts";
import { focusedElement, hasEditContext, is, lineage } from "../dom/tree.ts";

function isSliver(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width <= 3 || height <= 3;
}

export function isEditorInput(element: Element): boolean {
  if (hasEditContext(element)) return true;
  if (!is(element, "textarea") || !element.checkVisibility()) return false;
  const { opacity, color, position, zIndex } = getComputedStyle(element);
  const isUnseen = opacity === "0" || isSliver(element) || (color === "rgba(0, 0, 0, 0)" && Number(zIndex) < 0);
  return position === "absolute" && (isUnseen || (element.parentElement !== null && isSliver(element.parentElement)));
}

/** The box in which the editor shows its text. */
export function editorSurface(element: Element): Element | undefined {
  if (!isEditorInput(element)) return undefined;
  return lineage(element)
    .drop(1)
    .find((at) => !isSliver(at));
}

/** The lines that the editor has drawn, top to bottom. It reuses their elements, so document order means nothing. */
export function drawnText(surface: Element): string {
  const pieces: { top: number; left: number; right: number; text: string }[] = [];
  const walker = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (walker.nextNode()) {
    range.selectNodeContents(walker.currentNode);
    const { top, left, right } = range.getBoundingClientRect();
    const shows =
      right > left &&
      walker.currentNode.parentElement?.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (shows) pieces.push({ top: Math.round(top / 4), left, right, text: walker.currentNode.nodeValue ?? "" });
  }
  pieces.sort((a, b) => a.top - b.top || a.left - b.left);
  const joined = pieces.map(({ top, left, text }, index) => {
    const before = pieces[index - 1];
    return (!before ? "" : before.top !== top ? "\n" : left > before.right + 2 ? " " : "") + text;
  });
  return joined.join("").replaceAll("\u00a0", " ");
}

/** Whether the element is part of what an editor draws. */
export function editorAround(element: Element): boolean {
  const focused = focusedElement();
  return focused !== null && editorSurface(focused)?.contains(element) === true;
}

/** Offers text to the editor as a paste, which it takes as is, where typing would indent and close brackets. */
export function offerPaste(input: Element, text: string): boolean {
  // With no list of files, even an empty one, some editors go to the system clipboard for it.
  return !input.dispatchEvent(platform.clipboardEvent("paste", { "text/plain": text, "text/uri-list": "#" }));
}

/** What the editor would copy. The system clipboard is not touched. */
export function copiedText(input: Element): string | undefined {
  const event = platform.clipboardEvent("copy", {});
  return input.dispatchEvent(event) ? undefined : event.clipboardData?.getData("text/plain");
}
