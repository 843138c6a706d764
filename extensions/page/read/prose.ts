// The page as a reader sees it: plain text or Markdown.

import { oneLine, words } from "../../shared/text.ts";
import { Run, renderedChildren } from "../dom/flow.ts";
import { frameToken } from "../dom/frames.ts";
import { Style } from "../dom/style.ts";
import { is, isElement, isFrame, isText, shadowOf } from "../dom/tree.ts";
import { hidesSubtree, isInline, isRendered } from "../dom/visibility.ts";
import { CELL_ROLES, roleOf } from "../semantics/roles.ts";
import { masker, shownValue } from "../semantics/secrets.ts";
import { currentValue, headingLevel } from "../semantics/states.ts";
import type { FramePlace, Output } from "./cursor.ts";

type Pieces = Generator<string | FramePlace, undefined>;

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
  /** The cells met so far in a row. */
  readonly row?: { cells: number };
}

const NO_TEXT_INSIDE = words("audio canvas embed object video meter progress");
const EMPHASIS = new Map(Object.entries({ b: "**", strong: "**", em: "*", code: "`", del: "~~", s: "~~" }));

export function* proseOf(root: Element, markdown: boolean): Output {
  if (!isRendered(root)) return;
  const context = { margin: { first: "", rest: "" }, flat: false, tight: false, verbatim: false };
  const prose = new Prose(markdown);
  const run = new Run(root, 0);
  // Blank lines are held back until text follows, so there is none at either end and never two.
  let gap: boolean | undefined;
  for (const part of [prose.element(root, run, context), flush(run, context)]) {
    for (const piece of part) {
      if (piece === "") {
        if (gap === false) gap = true;
        continue;
      }
      if (gap) yield "";
      gap = false;
      yield typeof piece === "string" ? masker.mask(piece).toWellFormed() : piece;
    }
  }
}

export function plainText(root: Element): string {
  return [...proseOf(root, false)].filter((piece) => typeof piece === "string").join("\n");
}

function* flush(run: Run, { margin }: Context): Pieces {
  for (const line of run.take()) {
    yield margin.first + line;
    margin.first = margin.rest;
  }
}

class Prose {
  private readonly headedTables = new WeakSet<Element>();
  private readonly itemCounts = new WeakMap<Element, number>();

  constructor(private readonly markdown: boolean) {}

  *element(element: Element, run: Run, context: Context): Pieces {
    const style = new Style(element);
    const { display } = style;
    if (hidesSubtree(element, style.computed, display) || NO_TEXT_INSIDE.has(element.localName)) return;
    const role = roleOf(element);
    const marks = this.markdown && !context.verbatim;
    const wrap = marks ? wrapperFor(element, role) : undefined;
    const own = ownText(element, marks);
    const breaks = !context.flat && (!isInline(display) || is(element, "br") || isFrame(element));
    if (breaks) yield* flush(run, context);
    else if (context.row && CELL_ROLES.has(role)) {
      run.cell();
      context.row.cells++;
    } else if (display !== "inline" || is(element, "br")) run.space();

    if (isFrame(element)) {
      if (style.visible) yield { token: frameToken(element), depth: 0 };
    } else if (own !== undefined) run.add(` ${own} `, style, context.flat);
    else if (wrap) {
      const inner = new Run(element, 0);
      yield* this.children(element, style, inner, { ...context, flat: true, verbatim: is(element, "code") });
      const edges = element.textContent ?? "";
      const text = inner.take()[0];
      if (text) run.add(`${/^\s/.test(edges) ? " " : ""}${wrap(text)}${/\s$/.test(edges) ? " " : ""}`, style, true);
    } else if (breaks) yield* this.block(element, style, role, context);
    else yield* this.children(element, style, run, context);

    if (breaks) yield* flush(run, context);
    else if (display !== "inline" && display !== "contents") run.space();
  }

  private *children(element: Element, style: Style, run: Run, context: Context): Pieces {
    const escapes = this.markdown && !context.verbatim;
    for (const child of renderedChildren(element, style, shadowOf(element))) {
      if (isElement(child)) yield* this.element(child, run, context);
      else if (isText(child)) run.add(escapes ? escaped(child.data, context) : child.data, style, context.flat);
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
    const row = { cells: 0 };
    const run = new Run(element, 0);
    yield* this.children(element, style, run, { ...outer, flat: true, row });
    const [text] = run.take();
    if (!text) return;
    yield this.markdown ? `${outer.margin.rest}| ${text} |` : text;
    const table = element.closest('table, [role="table"], [role="grid"]') ?? element;
    if (!this.markdown || this.headedTables.has(table)) return;
    this.headedTables.add(table);
    yield `${outer.margin.rest}|${" --- |".repeat(row.cells || 1)}`;
  }
}

function escaped(text: string, { row }: Context): string {
  const safe = text.replace(/[`*]|\](?=\()|(?<=^\s*)[#>](?= )/g, "\\$&");
  return row ? safe.replaceAll("|", "\\|") : safe;
}

function wrapperFor(element: Element, role: string): ((text: string) => string) | undefined {
  if (role === "link" && is(element, "a") && /^(https?|mailto|tel):/.test(element.href)) {
    return (text) => `[${text}](${address(element.href)})`;
  }
  const mark = EMPHASIS.get(element.localName);
  return mark ? (text) => `${mark}${text}${mark}` : undefined;
}

function address(url: string): string {
  return url.replaceAll("(", "%28").replaceAll(")", "%29");
}

/** The text that an element shows in place of children. */
function ownText(element: Element, markdown: boolean): string | undefined {
  if (is(element, "img")) {
    const alt = oneLine(element.alt);
    return markdown && alt ? `![${alt}](${element.src.startsWith("data:") ? "" : address(element.src)})` : "";
  }
  if (is(element, "input") && ["button", "submit", "reset"].includes(element.type)) return element.value;
  if (!is(element, "input") && !is(element, "textarea") && !is(element, "select")) return undefined;
  return shownValue(element, currentValue(element) ?? "");
}
