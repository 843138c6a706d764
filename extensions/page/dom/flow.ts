// What snapshots and page reading share: rendered children, and text gathered into lines.

import { oneLine } from "../../shared/text.ts";
import type { Style } from "./style.ts";
import { firstChildOf, is, nextSiblingOf, parentNodeOf } from "./tree.ts";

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
  if (is(element, "details") && !element.open) {
    const summary = element.querySelector(":scope > summary");
    if (summary) yield summary;
    return;
  }
  const assigned = is(element, "slot") ? element.assignedNodes() : [];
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

const NOTHING: readonly string[] = [];

/** The running text of one block. */
export class Run {
  private text = "";
  private preformatted = false;
  private cells = 0;
  private resumed = false;

  constructor(
    readonly owner: Element,
    readonly depth: number,
  ) {}

  add(text: string, style: Style, onOneLine: boolean): void {
    if (!style.visible && /\S/.test(text)) return;
    const keepsBreaks = !onOneLine && text.includes("\n") && style.computed.whiteSpaceCollapse !== "collapse";
    this.preformatted ||= keepsBreaks;
    this.text += keepsBreaks ? text : text.replaceAll("\n", " ");
  }

  space(): void {
    this.text += " ";
  }

  cell(): void {
    if (this.cells++) this.text += " | ";
  }

  /**
   * The finished lines so far. Preformatted ones keep their indentation. Where a control's line interrupts a row,
   * the line break stands for the cell separator.
   */
  take(interrupted = false): readonly string[] {
    const { text, preformatted, cells, resumed } = this;
    this.text = "";
    this.preformatted = false;
    this.resumed = interrupted;
    if (!text) return NOTHING;
    if (preformatted) {
      return text.split("\n").flatMap((line) => (oneLine(line) ? (/^[ \t]*/.exec(line) ?? "") + oneLine(line) : []));
    }
    let line = oneLine(text);
    if (cells && resumed) line = line.replace(/^\| ?/, "");
    if (cells && interrupted) line = line.replace(/ ?\|$/, "");
    return (cells ? /[^ |]/.test(line) : line) ? [line] : NOTHING;
  }
}
