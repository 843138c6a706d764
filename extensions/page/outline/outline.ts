// Turns the rendered DOM into snapshot lines, lazily, so that a page of output costs only what it shows.

import { oneLine, quote, words } from "../../shared/text.ts";
import { Run, renderedChildren, showsContent } from "../dom/flow.ts";
import { Style } from "../dom/style.ts";
import { firstChildOf, is, isElement, isText, nextSiblingOf, parentOf, shadowOf } from "../dom/tree.ts";
import { hidesSubtree, isDrawnByLabel, isExcludedByAria, isInline, isRendered } from "../dom/visibility.ts";
import { ClickHandlers } from "../main-world/click-handlers.ts";
import { drawnText, editorSurface } from "../semantics/editors.ts";
import { nameOf } from "../semantics/names.ts";
import {
  CELL_ROLES,
  CONTROL_ROLES,
  hasAuthorName,
  isEditingHost,
  LANDMARK_ROLES,
  NAMED_BY_CONTENT,
  roleOf,
} from "../semantics/roles.ts";
import { hintFor, statesOf } from "../semantics/states.ts";
import { type Line, textLine } from "./line.ts";

export interface OutlineOptions {
  /** Whether to go into a node. */
  admits?(node: Element | Text): boolean;
  /** Whether an element that was entered gets its own line. */
  lists?(element: Element): boolean;
  onHidden?(element: Element): void;
  onShadowRoot?(root: ShadowRoot): void;
}

/** What a node inherits from those around it. */
interface Context {
  /** A pointer cursor is inherited, so only the outermost element with it is a control. */
  readonly pointer: boolean;
  /** Text here is the name of a control, and would be said twice. */
  readonly muted: boolean;
  readonly inRow: boolean;
  readonly handlersKnown: boolean;
}

type Lines = Generator<Line, undefined>;

/** Roles that are worth a line even without a name. */
const STRUCTURE: ReadonlySet<string> = new Set([
  ...LANDMARK_ROLES,
  ...words(`alert alertdialog article dialog grid heading iframe menu menubar meter progressbar radiogroup status table
    tablist tabpanel toolbar tooltip tree treegrid`),
]);
const WORTH_A_NAME = words("application feed figure group img list log note timer");
const STANDS_ALONE = words("dialog alertdialog iframe img meter progressbar");
const OPAQUE_TAGS = words("audio canvas embed frame iframe img input meter object progress textarea video");
/** These show their children as they are. */
const PLAIN_TAGS = words("a abbr b cite code em i kbd small span strong sub sup td th time var");
const NONE: readonly Line[] = [];
/** How far into a row or a wrapper to look before deciding how to show it. */
const LOOKAHEAD = 24;

export class Outline {
  private readonly handlers = new ClickHandlers();

  constructor(private readonly options: OutlineOptions = {}) {}

  *of(root: Element): Lines {
    if (!isRendered(root)) return;
    const parent = parentOf(root);
    const pointer = parent !== null && getComputedStyle(parent).cursor === "pointer";
    const run = new Run(root, 0);
    yield* this.element(root, run, { pointer, muted: false, inRow: false, handlersKnown: false }) ?? NONE;
    yield* flush(run);
  }

  /** Most elements only add text to the run. They return nothing, which spares them the cost of a generator. */
  private element(element: Element, run: Run, outer: Context): Iterable<Line> | undefined {
    if (this.options.admits?.(element) === false) return undefined;
    const style = new Style(element);
    const { display, visible } = style;
    const isHidden =
      hidesSubtree(element, style.computed, display) || (element.hasAttributes() && isExcludedByAria(element));
    if (isHidden || !visible) this.options.onHidden?.(element);
    if (isHidden) return undefined;
    if (is(element, "br")) return outer.inRow ? void run.space() : flush(run);
    const role = roleOf(element);
    const pointer = style.computed.cursor === "pointer";
    const handlersKnown = outer.handlersKnown || this.handlers.scan(element);
    const labelled = is(element, "label") ? element.control : null;
    const standsIn = labelled !== null && isDrawnByLabel(labelled) && !isListed(labelled);
    const names = labelled !== null && (standsIn || isListed(labelled));
    const muted = outer.muted || (names && !hasAuthorName(labelled));
    const context = { pointer, muted, inRow: outer.inRow, handlersKnown };
    const listed = visible && this.options.lists?.(element) !== false;
    const actionable = listed && !names && this.isActionable(element, role, pointer && !outer.pointer);

    const control = standsIn && listed ? [...flush(run), describe(labelled, roleOf(labelled), true, run.depth)] : NONE;
    if (listed && (role === "row" || role === "listitem") && !outer.inRow)
      return after(control, after(flush(run), this.group(element, style, role, actionable, run.depth, context)));
    if (actionable || (listed && meritsLine(element, role)))
      return after(
        control,
        after(flush(run), this.node(element, style, describe(element, role, actionable, run.depth), context)),
      );
    if (!outer.inRow && !isInline(display))
      return after(control, after(flush(run), this.block(element, style, run.depth, context)));

    const setApart = display !== "inline" && display !== "contents";
    if (CELL_ROLES.has(role)) run.cell();
    else if (setApart) run.space();
    const only = firstChildOf(element);
    if (
      control === NONE &&
      only &&
      isText(only) &&
      !nextSiblingOf(only) &&
      PLAIN_TAGS.has(element.localName) &&
      !shadowOf(element) &&
      showsContent(element, style)
    ) {
      this.text(only, style, run, context);
      return setApart ? void run.space() : undefined;
    }
    return after(
      control,
      setApart ? this.spaced(element, style, run, context) : this.children(element, style, run, context),
    );
  }

  private *spaced(element: Element, style: Style, run: Run, context: Context): Lines {
    yield* this.children(element, style, run, context);
    run.space();
  }

  private *block(element: Element, style: Style, depth: number, context: Context): Lines {
    const run = new Run(element, depth);
    yield* this.children(element, style, run, context);
    yield* flush(run, false);
  }

  private *children(element: Element, style: Style, run: Run, outer: Context): Lines {
    if (OPAQUE_TAGS.has(element.localName)) return;
    const shadow = shadowOf(element);
    if (shadow) this.options.onShadowRoot?.(shadow);
    const context = shadow || is(element, "slot") ? { ...outer, handlersKnown: false } : outer;
    for (const child of renderedChildren(element, style, shadow)) {
      if (isElement(child)) {
        const lines = this.element(child, run, context);
        if (lines) yield* lines;
      } else this.text(child, style, run, context);
    }
  }

  private text(node: Node, style: Style, run: Run, context: Context): void {
    if (isText(node) && !context.muted && this.options.admits?.(node) !== false)
      run.add(node.data, style, context.inRow);
  }

  /** An element's line, then whatever of its content the line does not already say. */
  private *node(element: Element, style: Style, line: Line, outer: Context): Lines {
    const hasValue = isEditingHost(element) || (is(element, "select") && line.role === "combobox");
    const isPlain = NAMED_BY_CONTENT.has(line.role) && !element.firstElementChild && !hasAuthorName(element);
    if (hasValue || (isPlain && line.name && !shadowOf(element))) {
      yield withHint(line);
      return;
    }
    const said = (inner: Line): boolean =>
      !inner.actionable && inner.role !== "iframe" && inner.name !== "" && repeats(line, inner);
    const context = { ...outer, muted: false, inRow: false };
    const content = this.block(element, style, line.depth + 1, context).filter((inner) => !said(inner));
    const [first, second] = lookAhead(content, 2);
    if (line.actionable && !line.name && first && !first.role && !second && !CONTROL_ROLES.has(line.role)) {
      yield { ...line, name: first.name, ownName: "" };
      return;
    }
    if (!first && !line.actionable && !line.name && !STANDS_ALONE.has(line.role)) return;
    yield first ? line : withHint(line);
    if (first) yield first;
    if (second) yield second;
    yield* content;
  }

  /** A row or list item: plain text if that is all it has, else a line with its leading text over the rest. */
  private *group(
    element: Element,
    style: Style,
    role: string,
    actionable: boolean,
    depth: number,
    outer: Context,
  ): Lines {
    const laysOut = role === "row" && element.querySelector("table, h1, h2, h3, pre, form") !== null;
    const content = this.block(element, style, depth + 1, { ...outer, inRow: role === "row" && !laysOut });
    const start = lookAhead(content, LOOKAHEAD);
    const headed = actionable || (!laysOut && start.length > 1 && start.some((line) => line.actionable));
    if (headed) {
      const leadAt = start.findIndex(
        (line) => line.name !== "" && (!line.actionable || /[\p{L}\p{N}]/u.test(line.name)),
      );
      const lead = start[leadAt]?.role === "" ? start.splice(leadAt, 1)[0] : undefined;
      const states = actionable ? statesOf(element, role, "", true) : "";
      yield { depth, owner: element, role, name: lead?.name ?? "", states, actionable, group: element };
    }
    for (const part of [start, content]) {
      for (const line of part) {
        if (headed) line.group ??= element;
        else line.depth--;
        yield line;
      }
    }
  }

  private isActionable(element: Element, role: string, startsPointer: boolean): boolean {
    if (CONTROL_ROLES.has(role)) return true;
    if (is(element, "body") || is(element, "html") || role === "iframe") return false;
    if (startsPointer || this.handlers.has(element)) return true;
    if (!element.hasAttributes()) return false;
    const tabIndex = element.getAttribute("tabindex");
    return (
      // A negative tabindex mostly marks where a script parks the focus; in a grid it marks the other cells.
      (tabIndex !== null && (Number(tabIndex) >= 0 || role === "gridcell" || role === "row")) ||
      element.matches('[onclick], [ondblclick], [onmousedown], [draggable="true"], audio[controls], video[controls]')
    );
  }
}

/** Takes items without closing the iterator, as `take` would. */
function lookAhead(lines: Iterator<Line>, count: number): Line[] {
  const taken: Line[] = [];
  while (taken.length < count) {
    const next = lines.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

function flush(run: Run, beforeLine = true): readonly Line[] {
  const texts = run.take(beforeLine);
  return texts.length ? texts.map((text) => textLine(run.owner, run.depth, text)) : NONE;
}

function after(first: readonly Line[], rest: Iterable<Line>): Iterable<Line> {
  return first.length ? joined(first, rest) : rest;
}

function* joined(first: readonly Line[], rest: Iterable<Line>): Lines {
  yield* first;
  yield* rest;
}

function isListed(control: Element): boolean {
  return control.checkVisibility({ visibilityProperty: true }) && !isExcludedByAria(control);
}

function meritsLine(element: Element, role: string): boolean {
  if (role === "generic") return false;
  return STRUCTURE.has(role) || (WORTH_A_NAME.has(role) && oneLine(nameOf(element)) !== "");
}

function repeats(outer: Line, inner: Line): boolean {
  if (!NAMED_BY_CONTENT.has(outer.role)) return !inner.role && inner.name === outer.name;
  const squeezed = (text: string): string => text.replaceAll(" ", "").toLowerCase();
  return squeezed(outer.name).includes(squeezed(inner.name));
}

export function describe(element: Element, role: string, actionable: boolean, depth = 0): Line {
  const name = oneLine(nameOf(element));
  const surface = role === "textbox" ? editorSurface(element) : undefined;
  const meaningful = CONTROL_ROLES.has(role) || STRUCTURE.has(role) || WORTH_A_NAME.has(role) || role === "gridcell";
  return {
    depth,
    owner: element,
    role: meaningful || !actionable ? role : "clickable",
    name,
    // What a code editor keeps in its input is a scrap of its text, and differs between browsers.
    states: surface ? ` shows=${quote(drawnText(surface))}` : statesOf(element, role, name, actionable),
    actionable,
  };
}

function withHint(line: Line): Line {
  const hint = line.actionable && !line.name ? hintFor(line.owner) : "";
  return hint ? { ...line, states: `${line.states} hint=${quote(hint)}` } : line;
}
