// The page as a reader sees it: plain text or Markdown.

import type { Gap } from "../../shared/gaps.ts";
import { sizeOf } from "../../shared/geometry.ts";
import { CELL_ROLES } from "../../shared/role-names.ts";
import { oneLine, words } from "../../shared/text.ts";
import { closest, tagOf } from "../dom/direct.ts";
import { breaksLine, renderedChildren } from "../dom/flow.ts";
import { frameToken } from "../dom/frames.ts";
import { Style } from "../dom/style.ts";
import { is, isElement, isFrame, isText, parentOf, shadowOf } from "../dom/tree.ts";
import { hidesSubtree, isRendered } from "../dom/visibility.ts";
import { pictureKind } from "../outline/describe.ts";
import { DEEPEST, flatParts } from "../semantics/deep.ts";
import { drawnText } from "../semantics/editor-text.ts";
import { editorSurfaces } from "../semantics/editors.ts";
import { BEHIND_DIALOG, openModal, partsInFront } from "../semantics/modal.ts";
import { nameOf } from "../semantics/names.ts";
import { roleOf } from "../semantics/roles.ts";
import { markedInvisible, Run, type TextLine, type Unseen } from "../semantics/run.ts";
import { masker, shownValue } from "../semantics/secrets.ts";
import { currentValue, headingLevel } from "../semantics/states.ts";
import { TABLES } from "../semantics/tables.ts";
import { isUnseen, type View, viewOf, viewWithin } from "../semantics/view.ts";
import { isPartOfVirtual, lacksItems, PARTLY_DRAWN } from "../semantics/virtual.ts";
import type { FramePlace, Output } from "./cursor.ts";
import { sourceLines } from "./source.ts";

type Pieces = Generator<string | FramePlace | Gap, undefined>;

/** What stands before the lines of a block: a list marker on the first, then its indentation. */
interface Margin {
  first: string;
  readonly rest: string;
}

interface Context {
  readonly margin: Margin;
  /** Inside a row, a link or a heading, where everything goes on one line. */
  readonly flat: boolean;
  /** Inside a list or a table, whose items have no blank line between them. */
  readonly tight: boolean;
  readonly verbatim: boolean;
  readonly inRow: boolean;
  readonly view: View;
  readonly nesting: number;
}

const NO_TEXT_INSIDE = words("audio canvas embed object video meter progress");
const EMPHASIS = new Map(Object.entries({ b: "**", strong: "**", em: "*", code: "`", del: "~~", s: "~~" }));

/** A whole document, or one element. */
export function* pageProse(scope: Element | undefined, markdown: boolean): Output {
  const source = scope ? undefined : sourceLines();
  for (const line of source ?? []) yield masker.mask(line).toWellFormed();
  if (source) return;
  if (scope ? isPartOfVirtual(scope) : openModal()) yield scope ? PARTLY_DRAWN : BEHIND_DIALOG;
  for (const part of scope ? [scope] : partsInFront()) yield* proseOf(part, markdown, "marked");
}

function* proseOf(root: Element, markdown: boolean, unseen: Unseen): Pieces {
  if (!isRendered(root)) return;
  const margin = { first: "", rest: "" };
  const context = {
    margin,
    flat: false,
    tight: false,
    verbatim: false,
    inRow: false,
    view: viewOf(parentOf(root)),
    nesting: 0,
  };
  const prose = new Prose(markdown, unseen);
  const run = new Run(root, 0);
  // Blank lines are held back until text follows, so there is none at either end and never two.
  let gap: boolean | undefined;
  for (const part of [prose.element(root, run, context), flush(run, context)]) {
    for (const piece of part) {
      if (piece === "") {
        if (gap === false) gap = true;
        continue;
      }
      if (typeof piece === "string" || "token" in piece) {
        if (gap) yield "";
        gap = false;
      }
      yield typeof piece === "string" ? masker.mask(piece).toWellFormed() : piece;
    }
  }
}

export function plainText(root: Element, unseen: Unseen): string {
  return [...proseOf(root, false, unseen)].filter((piece) => typeof piece === "string").join("\n");
}

function* flush(run: Run, { margin }: Context): Pieces {
  for (const line of run.take()) {
    yield margin.first + spelled(line);
    margin.first = margin.rest;
  }
}

function spelled({ text, invisible }: TextLine): string {
  return invisible ? markedInvisible(text) : text;
}

class Prose {
  private readonly headedTables = new WeakSet<Element>();
  private readonly itemCounts = new WeakMap<Element, number>();

  constructor(
    private readonly markdown: boolean,
    private readonly unseen: Unseen,
  ) {}

  *element(element: Element, run: Run, outer: Context): Pieces {
    const style = new Style(element);
    const { display } = style;
    if (hidesSubtree(element, style.computed, display)) return;
    const view = viewWithin(outer.view, element, style);
    const context = { ...outer, view, nesting: outer.nesting + 1 };
    const add = (text: string): void => run.add(text, { element, style, view }, context.flat, this.unseen);
    const role = roleOf(element);
    const marks = this.markdown && !context.verbatim;
    const wrap = marks ? wrapperFor(element, role) : undefined;
    const own = ownText(element, marks, context.inRow);
    const surface = editorSurfaces().has(element) ? drawnText(element) : undefined;
    const breaks = !context.flat && (breaksLine(element, display) || is(element, "br") || isFrame(element));
    if (breaks) yield* flush(run, context);
    else if (context.inRow && CELL_ROLES.has(role)) run.beginCell(element);
    else if (display !== "inline" || is(element, "br") || breaksLine(element, display)) run.space();
    if (surface ? !surface.isWhole : lacksItems(element, role)) yield PARTLY_DRAWN;

    if (isFrame(element)) {
      if (style.visible && !isUnseen(view) && sizeOf(element.getBoundingClientRect()) > 4)
        yield { token: frameToken(element), depth: 0 };
    } else if (surface) {
      if (!isUnseen(view)) yield* surface.text.split("\n");
    } else if (context.nesting > DEEPEST) {
      for (const part of flatParts(element)) add(` ${typeof part === "string" ? part : nameOf(part)} `);
    } else if (NO_TEXT_INSIDE.has(tagOf(element))) {
      const picture = this.unseen === "marked" && pictureKind(element);
      if (picture) add(` [${picture}: take a screenshot to see it] `);
    } else if (own !== undefined) add(` ${own} `);
    else if (wrap) {
      const inner = new Run(element, 0);
      yield* this.children(element, style, inner, { ...context, flat: true, verbatim: is(element, "code") });
      const edges = element.textContent ?? "";
      const [line] = inner.take();
      const text = line && spelled({ ...line, text: wrap(line.text) });
      if (text) run.append(`${/^\s/.test(edges) ? " " : ""}${text}${/\s$/.test(edges) ? " " : ""}`);
    } else if (breaks) yield* this.block(element, style, role, context);
    else yield* this.children(element, style, run, context);

    if (breaks) yield* flush(run, context);
    else if (display !== "inline" && display !== "contents") run.space();
  }

  private *children(element: Element, style: Style, run: Run, context: Context): Pieces {
    const escapes = this.markdown && !context.verbatim;
    const nextChild = renderedChildren(element, style, shadowOf(element));
    for (let child = nextChild(); child; child = nextChild()) {
      if (isElement(child)) yield* this.element(child, run, context);
      else if (isText(child))
        run.add(
          escapes ? escaped(child.data) : child.data,
          { element, style, view: context.view },
          context.flat,
          this.unseen,
        );
    }
  }

  private *block(element: Element, style: Style, role: string, outer: Context): Pieces {
    const isRow = role === "row" && !element.querySelector("table, h1, h2, h3, pre, form");
    if (isRow) return yield* this.row(element, style, outer);
    const spaced = this.markdown && !outer.tight && !outer.verbatim;
    const fenced = this.markdown && is(element, "pre") && !outer.verbatim;
    const context = this.markdown ? this.inside(element, role, outer) : outer;
    const run = new Run(element, 0);
    if (spaced) yield "";
    if (fenced) yield `${outer.margin.rest}\`\`\``;
    if (this.markdown && role === "separator") yield "---";
    yield* this.children(element, style, run, context);
    yield* flush(run, context);
    if (fenced) yield `${outer.margin.rest}\`\`\``;
    if (spaced) yield "";
  }

  private inside(element: Element, role: string, outer: Context): Context {
    const indented = (first: string, rest: string): Margin => {
      const margin = { first: outer.margin.first + first, rest: outer.margin.rest + rest };
      outer.margin.first = outer.margin.rest;
      return margin;
    };
    if (is(element, "pre")) return { ...outer, verbatim: true };
    switch (role) {
      case "heading":
        return { ...outer, flat: true, margin: indented(`${"#".repeat(headingLevel(element))} `, "") };
      case "blockquote":
        return { ...outer, margin: indented("> ", "> ") };
      case "listitem": {
        const marker = this.marker(element.parentElement);
        return { ...outer, tight: true, margin: indented(marker, " ".repeat(marker.length)) };
      }
      default:
        return { ...outer, tight: outer.tight || ["list", "table", "grid"].includes(role) };
    }
  }

  private marker(list: Element | null): string {
    if (!is(list, "ol")) return "- ";
    const count = this.itemCounts.get(list) ?? 0;
    this.itemCounts.set(list, count + 1);
    return `${list.start + count}. `;
  }

  private *row(element: Element, style: Style, outer: Context): Pieces {
    const run = new Run(element, 0);
    yield* this.children(element, style, run, { ...outer, flat: true, inRow: true });
    const [line] = run.take();
    if (!line) return;
    const text = spelled(line);
    yield this.markdown ? `${outer.margin.rest}| ${text} |` : text;
    const table = closest(element, TABLES) ?? element;
    if (!this.markdown || this.headedTables.has(table)) return;
    this.headedTables.add(table);
    yield `${outer.margin.rest}|${" --- |".repeat(run.cells || 1)}`;
  }
}

function escaped(text: string): string {
  return text.replace(/[`*]|\](?=\()|(?<=^\s*)[#>](?= )/g, "\\$&");
}

function wrapperFor(element: Element, role: string): ((text: string) => string) | undefined {
  if (role === "link" && is(element, "a") && /^(https?|mailto|tel):/.test(element.href)) {
    return (text) => `[${text}](${address(element.href)})`;
  }
  const mark = EMPHASIS.get(tagOf(element));
  return mark ? (text) => `${mark}${text}${mark}` : undefined;
}

function address(url: string): string {
  return url.replaceAll("(", "%28").replaceAll(")", "%29");
}

/** The text that an element shows in place of children. */
function ownText(element: Element, markdown: boolean, inRow: boolean): string | undefined {
  if (is(element, "img")) {
    const alt = oneLine(element.alt);
    return markdown && alt
      ? `![${alt}](${element.src.startsWith("data:") ? "" : address(element.src)})`
      : inRow
        ? alt
        : "";
  }
  if (is(element, "input") && ["button", "submit", "reset"].includes(element.type)) return element.value;
  if (!is(element, "input") && !is(element, "textarea") && !is(element, "select")) return undefined;
  return shownValue(element, currentValue(element) ?? "");
}
