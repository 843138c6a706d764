// The part of the engine that finds an element, and keeps it as the target of the calls that follow.

import type { IsArgs } from "../protocol.gen.ts";
import { Failure } from "../shared/failure.ts";
import type { Gap } from "../shared/gaps.ts";
import type { Point } from "../shared/geometry.ts";
import { staleRef } from "../shared/ref-errors.ts";
import type { Selector } from "../shared/selector.ts";
import type { ChangeTracker } from "./changes/change-tracker.ts";
import * as frames from "./dom/frames.ts";
import { descendants, elementAt, focusedElement, is, isFrame, lineage } from "./dom/tree.ts";
import { isPresented } from "./dom/visibility.ts";
import { isCheckable, isFileInput } from "./input/choices.ts";
import { locateAll, locateOne, mention } from "./locate/locate.ts";
import { replaySelector, selectorForRef } from "./locate/replay-selector.ts";
import { describe } from "./outline/describe.ts";
import { spell } from "./outline/line.ts";
import type { Refs } from "./outline/refs.ts";
import { gapIn, type Property, type PropertyValue, propertyOf, stateOf } from "./read/inspect.ts";
import { isEditorInput } from "./semantics/editors.ts";
import { roleOf } from "./semantics/roles.ts";
import { noteSecrets, secretPurpose } from "./semantics/secrets.ts";
import { isReadOnly, takesText } from "./semantics/states.ts";
import { isLegible, isSeen } from "./semantics/view.ts";
import { isPartOfVirtual, PARTLY_DRAWN } from "./semantics/virtual.ts";

/** What an action needs its target to be. A label or a wrapper stands for the one such control in it. */
const CONTROL_KINDS = {
  field: (element: Element) =>
    (takesText(element) || element.matches('[role="slider"]')) && element.getAttribute("aria-hidden") !== "true",
  select: (element: Element) => element.matches('select, [role="combobox"], input[list]'),
  checkable: isCheckable,
  file: isFileInput,
};
export type ControlKind = keyof typeof CONTROL_KINDS;

export class Target {
  private held: { element: Element; selector?: Selector; kind?: ControlKind } | undefined;

  constructor(
    private readonly refs: Refs,
    private readonly tracker: ChangeTracker,
  ) {}

  /** The element that was held last, even if it has left the page since. */
  get latest(): Element | undefined {
    return this.held?.element;
  }

  get element(): Element {
    if (this.held?.element.isConnected) return this.held.element;
    throw new Failure("element_missing", "the element left the page", "take a snapshot to see what is there");
  }

  /** The held element, or the one that the page drew in its place. */
  get elementOrRedrawn(): Element {
    if (!this.held) return this.element;
    const { element, selector, kind } = this.held;
    if (element.isConnected || !selector || selector.query.kind === "ref") return element;
    const [successor, another] = locateAll(selector, this.refs);
    return successor && !another ? controlFor(successor, kind) : element;
  }

  /** Throws unless this document gave out the ref. If asked, returns a selector for it, or "" for none. */
  claimRef(number: number, describe: boolean): string | undefined {
    if (!this.refs.has(number)) throw staleRef(number, "is not in this tab's page");
    if (!this.refs.recall(number)?.element?.isConnected) this.tracker.followRedrawn();
    return describe ? (selectorForRef(number, this.refs) ?? "") : undefined;
  }

  frameSelector(token: number): string | undefined {
    return replaySelector(frames.frameElement(token), this.refs);
  }

  count(selector: Selector): { value: number; gap?: Gap } {
    const matches = locateAll(selector, this.refs);
    const last = matches.length > 1 ? matches.at(-1) : undefined;
    return { value: matches.length, gap: last && isPartOfVirtual(last) ? PARTLY_DRAWN : undefined };
  }

  /** `invisible` says that a match is in the layout, but that none can be seen. */
  shows(selector: Selector): "seen" | "invisible" | "absent" {
    const matches = locateAll(selector, this.refs);
    if (matches.some(selector.query.kind === "text" ? isLegible : isSeen)) return "seen";
    return matches.some(isPresented) ? "invisible" : "absent";
  }

  showsFrame(token: number): boolean {
    return isSeen(frames.frameElement(token));
  }

  /** Makes the selector's element the one that the following calls are about. */
  hold(selector: Selector, kind?: ControlKind): { secret?: string } {
    this.held = { element: controlFor(locateOne(selector, this.refs), kind), selector, kind };
    return { secret: secretPurpose(this.held.element) };
  }

  /** Holds the part of a widget that an action turns out to be about. */
  moveTo(element: Element): void {
    if (element !== this.held?.element) this.held = { element };
  }

  /** Holds the focused element, or returns the token of the frame that has the focus. */
  holdFocused(): { token?: number; secret?: string } {
    const element = focusedElement() ?? document.documentElement;
    this.held = { element };
    return isFrame(element) ? { token: frames.frameToken(element) } : { secret: secretPurpose(element) };
  }

  /** Holds the element at a point, or returns the frame there and the point within it. */
  holdAt(point: Point): { token: number; point: Point } | undefined {
    const element = elementAt(point.x, point.y);
    if (!element) {
      const cause = `${point.x},${point.y} is outside the viewport of ${innerWidth}×${innerHeight} CSS pixels`;
      throw new Failure("invalid_args", cause, "scroll first, and divide a screenshot's pixels by its scale");
    }
    this.held = { element };
    return isFrame(element)
      ? { token: frames.frameToken(element), point: frames.intoFrame(element, point) }
      : undefined;
  }

  /** The held element, for someone who pointed at it. */
  introduce(): { ref: string; line: string; selector?: string } {
    const { element, refs } = this;
    const ref = refs.of(element);
    const line = describe(element, roleOf(element), true);
    const shown = line.name ? spell(line, ref) : mention(element, ref);
    return { ref, line: shown, selector: replaySelector(element, refs) };
  }

  heldFrame(): number {
    if (isFrame(this.element)) return frames.frameToken(this.element);
    throw new Failure("frame_missing", `${mention(this.element)} is not a frame`, "list the frames");
  }

  property(property: Property, attribute?: string): { value: PropertyValue; gap?: Gap } {
    noteSecrets();
    return { value: propertyOf(this.element, property, attribute), gap: gapIn(this.element, property) };
  }

  state(property: IsArgs["property"]): boolean {
    return stateOf(this.element, property);
  }
}

function controlFor(element: Element, kind: ControlKind | undefined): Element {
  const fits = kind && CONTROL_KINDS[kind];
  if (!fits || fits(element)) return element;
  const labelled = lineage(element).find((at) => is(at, "label"))?.control;
  if (labelled && fits(labelled)) return labelled;
  const outermost = (at: Element): boolean => fits(at) && !at.parentElement?.isContentEditable;
  const inside = descendants(element).filter(outermost).take(20).toArray();
  const usable =
    inside.length > 1 ? inside.filter((at) => !isReadOnly(at) && (isEditorInput(at) || isPresented(at))) : inside;
  return usable.length === 1 && usable[0] ? usable[0] : element;
}
