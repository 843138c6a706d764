// Code editors draw their own text and take input through a hidden field, whose value is not their content.

import { everyMatch } from "../dom/matches.ts";
import { onceATurn } from "../dom/memo.ts";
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

/** Tells a code editor from a terminal without pressing a key: an editor holds, or offers to copy, its current line. */
export function isCodeEditor(input: Element): boolean {
  if (hasEditContext(input)) return true;
  if (
    input.getAttribute("aria-multiline") === "false" ||
    /terminal|console|shell/i.test(input.getAttribute("aria-label") ?? "")
  )
    return false;
  return (
    copiedText(input) !== undefined ||
    (is(input, "textarea") && input.value !== "") ||
    input.getAttribute("aria-multiline") === "true"
  );
}

/** The box in which the editor shows its text. */
export function editorSurface(element: Element): Element | undefined {
  if (!isEditorInput(element)) return undefined;
  return lineage(element)
    .drop(1)
    .find((at) => !isSliver(at));
}

/** The boxes in which this document's editors show their text. */
export const editorSurfaces = onceATurn(
  () => new Set(everyMatch('textarea, [role="textbox"]').flatMap((input) => editorSurface(input) ?? [])),
);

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
