// The running text of one block, gathered into lines.

import { oneLine } from "../../shared/text.ts";
import { attributeOf } from "../dom/direct.ts";
import type { Style } from "../dom/style.ts";
import { isSvg } from "../dom/tree.ts";
import { drawnIn, spannedColumns } from "./tables.ts";
import { isInkless, isUnseen, type View } from "./view.ts";

export interface TextLine {
  text: string;
  /** Whether none of it can be seen. An unseen part of a line that shows is marked in its text. */
  invisible: boolean;
}

/** How unseen text is given: marked, or not at all. */
export type Unseen = "marked" | "left out";

const NOTHING: readonly TextLine[] = [];
/** These stand for an empty cell, and around unseen text, until the line is taken. Unicode keeps them for such use. */
const [EMPTY, UNSEEN, SEEN] = ["\ufdd0", "\ufdd1", "\ufdd2"];
const MARKS = /[\ufdd0-\ufdd2]/;

export function markedInvisible(text: string): string {
  return `[invisible: ${text}]`;
}

export class Run {
  private text = "";
  private preformatted = false;
  private cellCount = 0;
  private resumed = false;
  private spanned: ReadonlyMap<Element, number> | undefined;
  /** The cell that is being read, and whether anything in it has shown. */
  private cell: { element: Element; filled: boolean } | undefined;

  constructor(
    readonly owner: Element,
    readonly depth: number,
  ) {}

  get cells(): number {
    return this.cellCount;
  }

  /** `holder` is the element whose style and view the text has. */
  add(
    text: string,
    holder: { element: Element; style: Style; view: View },
    onOneLine: boolean,
    unseen: Unseen = "marked",
  ): void {
    const { element, style, view } = holder;
    const hasInk = /\S/.test(text);
    if (hasInk && (!style.visible || (style.hasNoFontSize && !isSvg(element)))) return;
    const isInvisible = hasInk && (isUnseen(view) || isInkless(element, style));
    if (isInvisible && unseen === "left out") return;
    const keepsBreaks = !onOneLine && text.includes("\n") && style.keepsBreaks;
    this.preformatted ||= keepsBreaks;
    const flowing = keepsBreaks ? text : text.replaceAll("\n", " ");
    this.append(isInvisible ? flowing.replace(/\S(.*\S)?/g, `${UNSEEN}$&${SEEN}`) : flowing);
  }

  /** Adds text that is known to show. */
  append(text: string): void {
    if (this.cell && /[^\s\u200b\ue000-\uf8ff]/.test(text)) this.cell.filled = true;
    this.text += this.cell ? text.replaceAll("|", "\\|") : text;
  }

  space(): void {
    this.text += " ";
  }

  beginCell(element: Element): void {
    this.endCell();
    this.spanned ??= spannedColumns(this.owner);
    for (let left = this.spanned.get(element) ?? 0; left >= 0; left--)
      this.text += (this.cellCount++ ? " | " : "") + (left ? EMPTY : "");
    this.cell = { element, filled: false };
  }

  private endCell(): void {
    if (!this.cell) return;
    const { element, filled } = this.cell;
    const drawn = filled ? "" : drawnIn(element);
    const order = attributeOf(element, "aria-sort");
    if (drawn) this.append(drawn);
    else if (!filled) this.text += EMPTY;
    if (order === "ascending" || order === "descending" || order === "other")
      this.text += order === "other" ? " (sorted)" : ` (sorted ${order})`;
    this.cell = undefined;
  }

  /**
   * The finished lines so far. Preformatted ones keep their indentation. Where a control's line interrupts a row, the
   * line break stands for the cell separator, and `_` for an empty cell.
   */
  take(interrupted = false): readonly TextLine[] {
    if (!interrupted) this.endCell();
    else if (this.cell) this.cell.filled = true;
    const { text, preformatted, cellCount, resumed } = this;
    this.text = "";
    this.preformatted = false;
    this.resumed = interrupted;
    if (!text) return NOTHING;
    if (preformatted)
      return text
        .split("\n")
        .flatMap((line) => (oneLine(line) ? finish((/^[ \t]*/.exec(line) ?? "") + oneLine(line)) : []));
    let line = oneLine(text);
    if (cellCount && resumed) line = line.replace(/^\| ?/, "");
    if (cellCount && interrupted) line = line.replace(/(^| )\|$/, "");
    if (line.includes(EMPTY)) line = oneLine(line.replaceAll(EMPTY, interrupted || resumed ? "_" : ""));
    return (cellCount ? /[^ |]/.test(line) : line) ? finish(line) : NOTHING;
  }
}

function finish(line: string): readonly TextLine[] {
  if (!MARKS.test(line)) return [{ text: line, invisible: false }];
  const joined = line.replace(/\ufdd2([ |]*)\ufdd1/g, "$1");
  const invisible = /^[ |]*\ufdd1[^\ufdd2]*\ufdd2[ |]*$/.test(joined);
  const text = joined.replace(/\ufdd1([^\ufdd2]*)\ufdd2/g, (_, part: string) =>
    invisible || !part ? part : markedInvisible(part),
  );
  return text.trim() ? [{ text, invisible }] : NOTHING;
}
