// Turns the rendered DOM into snapshot lines, lazily, so that a page of output costs only what it shows.

import { sizeOf } from "../../shared/geometry.ts";
import { CELL_ROLES, CONTROL_ROLES } from "../../shared/role-names.ts";
import { oneLine, quote, words } from "../../shared/text.ts";
import { dataOf, firstChildOf, hasAttributes, nextSiblingOf, tagOf } from "../dom/direct.ts";
import { breaksLine, isBarePhrase, PHRASE_TAGS, renderedChildren, showsContent } from "../dom/flow.ts";
import { Style } from "../dom/style.ts";
import { is, isElement, isFrame, isText, lineage, parentOf, shadowOf } from "../dom/tree.ts";
import { hidesSubtree, isDrawnByLabel, isRendered } from "../dom/visibility.ts";
import { Listeners } from "../main-world/listeners.ts";
import { DEEPEST, flatParts } from "../semantics/deep.ts";
import { editorSurfaces } from "../semantics/editors.ts";
import { isLeftOut } from "../semantics/modal.ts";
import { nameOf } from "../semantics/names.ts";
import { hasAuthorName, isEditingHost, NAMED_BY_CONTENT, roleOf } from "../semantics/roles.ts";
import { Run } from "../semantics/run.ts";
import { masker } from "../semantics/secrets.ts";
import { statesOf } from "../semantics/states.ts";
import { isUnseen, type View, viewOf, viewWithin } from "../semantics/view.ts";
import { lacksItems, PARTLY_DRAWN } from "../semantics/virtual.ts";
import { describe, dragState, meritsLine, pictureKind, repeats, withHint } from "./describe.ts";
import { gapLine, type Line, textLine } from "./line.ts";
import { holdsItems, isOwnControl, isSameControl, type Sign, type Surroundings, signOf } from "./signs.ts";

export interface OutlineOptions {
  /** Whether to go into a node. */
  admits?(node: Element | Text): boolean;
  onShadowRoot?(root: ShadowRoot): void;
}

/** The element that a walk is in, and what those inside it inherit. */
interface Context extends Surroundings {
  readonly element: Element;
  readonly style: Style;
  readonly view: View;
  /** Text here is the name of a control, and would be said twice. */
  readonly muted: boolean;
  readonly inRow: boolean;
  /** An editor's text is on the line of its input, and its many listeners are its own business. */
  readonly inEditor: boolean;
  readonly listenersKnown: boolean;
  readonly nesting: number;
}

type Lines = Generator<Line, undefined>;

const STANDS_ALONE = words("dialog alertdialog iframe img meter progressbar canvas embed video");
const OPAQUE_TAGS = words("audio canvas embed frame iframe img input meter object progress textarea video");
/** These show their children as they are. */
const PLAIN_TAGS = new Set([...PHRASE_TAGS, "a", "td", "th"]);
/** What stands between two links says nothing once each has a line of its own. */
const SEPARATOR = /^[/|·•›»,.]$/;
const NONE: readonly Line[] = [];
/** How far into a row or a wrapper to look before deciding how to show it. */
const LOOKAHEAD = 24;

export class Outline {
  private readonly listeners = new Listeners();

  constructor(private readonly options: OutlineOptions = {}) {}

  *of(root: Element): Lines {
    if (!isRendered(root)) return;
    const parent = parentOf(root);
    const style = new Style(parent ?? root);
    const run = new Run(root, 0);
    const context: Context = {
      element: parent ?? root,
      style,
      view: viewOf(parent),
      cursor: parent ? style.computed.cursor : "auto",
      muted: false,
      inRow: false,
      inEditor: lineage(parent).some((at) => editorSurfaces().has(at)),
      listenersKnown: false,
      nesting: 0,
    };
    yield* this.element(root, run, context) ?? NONE;
    yield* flush(run, false);
  }

  /** Most elements only add text to the run. They return nothing, which spares them the cost of a generator. */
  private element(element: Element, run: Run, outer: Context): Iterable<Line> | undefined {
    if (this.options.admits?.(element) === false) return undefined;
    const style = new Style(element);
    if (this.onlyStyles(element, style, outer)) {
      const view = viewWithin(outer.view, element, style);
      return this.inline(run, { ...outer, element, style, view, nesting: outer.nesting + 1 }, false);
    }
    const view = hidesSubtree(element, style.computed, style.display)
      ? undefined
      : viewWithin(outer.view, element, style);
    const isMarked = hasAttributes(element);
    if (!view || (isMarked && isLeftOut(element, view, outer.control !== undefined || outer.inEditor)))
      return undefined;
    // A frame of no size shows nothing.
    if (isFrame(element) && sizeOf(element.getBoundingClientRect()) <= 4) return undefined;
    if (is(element, "br")) return outer.inRow ? void run.space() : flush(run);
    if (outer.nesting > DEEPEST) return after(flush(run), flattened(element, run.depth));

    const role = roleOf(element);
    const labelled = is(element, "label") ? element.control : null;
    const standsIn = labelled !== null && isDrawnByLabel(labelled) && !isListed(labelled);
    const names = labelled !== null && (standsIn || isListed(labelled));
    const { cursor } = style.computed;
    const inEditor = outer.inEditor || editorSurfaces().has(element);
    const listenersKnown = outer.listenersKnown || this.listeners.scan(element);
    const found =
      style.visible && !names ? signOf(element, role, cursor, this.listeners.has(element), outer) : undefined;
    const sign = inEditor && found !== "role" ? undefined : found;
    const context: Context = {
      element,
      style,
      view,
      cursor,
      control: sign === "role" ? role : outer.control,
      itemsOf: sign && holdsItems(element, sign) ? element : undefined,
      muted: outer.muted || inEditor || (names && !hasAuthorName(labelled)),
      inRow: outer.inRow,
      inEditor,
      listenersKnown,
      nesting: outer.nesting + 1,
    };
    if (outer.inRow && CELL_ROLES.has(role)) run.beginCell(element);
    const control =
      standsIn && style.visible
        ? [...flush(run), describe(labelled, roleOf(labelled), true, run.depth, isUnseen(view))]
        : NONE;
    const lines = this.content(role, sign, run, context);
    if (inEditor || !(isMarked || role === "list") || !lacksItems(element, role))
      return control.length ? joined(control, lines ?? NONE) : lines;
    return joined(control, lines ?? NONE, [
      gapLine(element, run.depth, PARTLY_DRAWN, "more of this list is not drawn"),
    ]);
  }

  private content(role: string, sign: Sign | undefined, run: Run, context: Context): Iterable<Line> | undefined {
    const { element, style, inRow } = context;
    const { display, visible } = style;
    if (visible && (role === "row" || role === "listitem") && !inRow)
      return after(flush(run), this.group(role, sign, run.depth, context));
    if (!sign && inRow && role === "img") return void run.add(` ${oneLine(nameOf(element))} `, context, true);
    if (sign || (visible && meritsLine(element, role) && !(context.inEditor && pictureKind(element))))
      return after(flush(run), this.node(role, sign, run.depth, context));
    if (!inRow && breaksLine(element, display)) return after(flush(run), this.block(run.depth, context));

    return this.inline(run, context, display !== "contents" && (display !== "inline" || breaksLine(element, display)));
  }

  /** Most of a document's elements only give their text a look, and each question spared them counts. */
  private onlyStyles(element: Element, style: Style, outer: Context): boolean {
    if (style.display !== "inline" || !outer.listenersKnown || outer.itemsOf || outer.nesting > DEEPEST) return false;
    return (
      isBarePhrase(element) &&
      style.computed.cursor === outer.cursor &&
      !this.listeners.has(element) &&
      !editorSurfaces().has(element)
    );
  }

  private inline(run: Run, context: Context, setApart: boolean): Iterable<Line> | undefined {
    const { element, style } = context;
    if (setApart) run.space();
    const only = firstChildOf(element);
    const isPlain = only && isText(only) && !nextSiblingOf(only) && PLAIN_TAGS.has(tagOf(element));
    if (isPlain && !shadowOf(element) && showsContent(element, style)) {
      this.text(only, run, context);
      return setApart ? void run.space() : undefined;
    }
    const lines = this.children(run, context);
    if (!setApart) return lines;
    return lines ? spaced(lines, run) : void run.space();
  }

  private *block(depth: number, context: Context): Lines {
    const run = new Run(context.element, depth);
    yield* this.children(run, context) ?? NONE;
    yield* flush(run, false);
  }

  /** Goes at once as far as the first child that has lines. */
  private children(run: Run, outer: Context): Iterable<Line> | undefined {
    const { element, style } = outer;
    if (OPAQUE_TAGS.has(tagOf(element))) return undefined;
    const shadow = shadowOf(element);
    if (shadow) this.options.onShadowRoot?.(shadow);
    const context = shadow || is(element, "slot") ? { ...outer, listenersKnown: false } : outer;
    const nextChild = renderedChildren(element, style, shadow);
    const nextLines = (): Iterable<Line> | undefined => {
      for (let child = nextChild(); child; child = nextChild()) {
        const lines = isElement(child) ? this.element(child, run, context) : void this.text(child, run, context);
        if (lines) return lines;
      }
      return undefined;
    };
    const first = nextLines();
    return first && chained(first, nextLines);
  }

  private text(node: Node, run: Run, context: Context): void {
    if (isText(node) && !context.muted && this.options.admits?.(node) !== false)
      run.add(dataOf(node), context, context.inRow);
  }

  /** An element's line, then whatever of its content the line does not already say. */
  private *node(role: string, sign: Sign | undefined, depth: number, outer: Context): Lines {
    const { element } = outer;
    const lineOf = (actionable: boolean): Line => describe(element, role, actionable, depth, isUnseen(outer.view));
    const hasValue = isEditingHost(element) || (is(element, "select") && role === "combobox");
    const isPlain =
      NAMED_BY_CONTENT.has(role) && !element.firstElementChild && !hasAuthorName(element) && !shadowOf(element);
    if (hasValue || (isPlain && sign === "role")) {
      yield withHint(lineOf(sign !== undefined), role);
      return;
    }
    const rest = this.block(depth + 1, { ...outer, muted: outer.inEditor && !sign, inRow: false });
    const start = lookAhead(rest, sign ? LOOKAHEAD : 2);
    const actionable = sign !== undefined && isOwnControl(element, role, sign, start);
    if (sign && !actionable && !meritsLine(element, role)) return yield* lifted(start, rest);

    const line = lineOf(actionable);
    const [inner, another] = actionable ? start.filter((each) => each.actionable) : [];
    const twin = inner && !another && isSameControl(line, inner) ? inner : undefined;
    const content = joined(start, rest).filter((each) => each !== twin && !repeats(line, each));
    const [first, second] = lookAhead(content, 2);
    if (role === "combobox" && first && !first.role && !second && !line.states.includes(" value=")) {
      return void (yield withHint({ ...line, states: ` value=${quote(first.name)}${line.states}` }, role));
    }
    if (
      actionable &&
      !line.name &&
      !CONTROL_ROLES.has(role) &&
      first &&
      !first.role &&
      (!second || line.role === "clickable")
    ) {
      yield { ...line, name: first.name, ownName: "" };
    } else if (first || actionable || line.name || STANDS_ALONE.has(line.role)) {
      yield first && !CONTROL_ROLES.has(role) ? line : withHint(line, role);
      if (first) yield first;
    }
    if (second) yield second;
    yield* content;
  }

  /** A row or list item: plain text if that is all it has, else a line with its leading text over the rest. */
  private *group(role: string, sign: Sign | undefined, depth: number, outer: Context): Lines {
    const { element } = outer;
    const laysOut = role === "row" && element.querySelector("table, h1, h2, h3, pre, form") !== null;
    const control = sign && role === "row" ? role : outer.control;
    const rest = this.block(depth + 1, { ...outer, control, inRow: role === "row" && !laysOut });
    let start = lookAhead(rest, LOOKAHEAD);
    const actionable = sign !== undefined && isOwnControl(element, role, sign, start);
    const isOneThing = start.length < LOOKAHEAD && start.filter((line) => line.depth === depth + 1).length < 2;
    if (!actionable && (laysOut || isOneThing || !start.some((line) => line.actionable)))
      return yield* lifted(start, rest);
    const leadAt = start.findIndex(
      (line) => /[\p{L}\p{N}]/u.test(line.name) || (!line.actionable && /[^_| ]/.test(line.name)),
    );
    const invisible = isUnseen(outer.view);
    const lead =
      start[leadAt]?.role === "" && start[leadAt].invisible === invisible ? start.splice(leadAt, 1)[0] : undefined;
    // A row with empty cells and no leading text is headed by all its cells, to show which column each control is in.
    const isSparse = !lead && start.length < LOOKAHEAD && start.some(isEmptyCells);
    const name = isSparse
      ? start.map((line) => masker.abridge(line.name || line.role, 30)).join(" | ")
      : (lead?.name ?? "");
    if (isSparse) start = start.filter((line) => !isEmptyCells(line));
    const states = actionable ? statesOf(element, role, "", true) + dragState(element) : "";
    const head = { depth, owner: element, role, name, states, actionable, invisible, group: element };
    yield start.length ? head : withHint(head, role);
    for (const line of joined(start, rest)) {
      line.group ??= element;
      yield line;
    }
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
  if (!texts.length || (texts.length === 1 && SEPARATOR.test(texts[0]?.text ?? ""))) return NONE;
  return texts.map(({ text, invisible }) => textLine(run.owner, run.depth, text, invisible));
}

function after(first: readonly Line[], rest: Iterable<Line>): Iterable<Line> {
  return first.length ? joined(first, rest) : rest;
}

function* spaced(lines: Iterable<Line>, run: Run): Lines {
  yield* lines;
  run.space();
}

function* chained(first: Iterable<Line>, next: () => Iterable<Line> | undefined): Lines {
  for (let lines: Iterable<Line> | undefined = first; lines; lines = next()) yield* lines;
}

function* joined(...parts: Iterable<Line>[]): Lines {
  for (const part of parts) yield* part;
}

/** The content of an element that turned out to need no line of its own. */
function* lifted(...parts: Iterable<Line>[]): Lines {
  for (const line of joined(...parts)) {
    line.depth--;
    yield line;
  }
}

/** The text and the controls of a part that is nested too deeply to be walked by recursion. */
function* flattened(root: Element, depth: number): Lines {
  for (const part of flatParts(root)) {
    yield typeof part === "string" ? textLine(root, depth, part) : describe(part, roleOf(part), true, depth);
  }
}

function isEmptyCells({ role, name }: Line): boolean {
  return !role && /^_( \| _)*$/.test(name);
}

function isListed(control: Element): boolean {
  return control.checkVisibility({ visibilityProperty: true }) && !isLeftOut(control, viewOf(control), false);
}
