// The part of the engine that works the widgets which a page draws itself. The background sends the input.

import { Failure } from "../shared/failure.ts";
import { quote } from "../shared/text.ts";
import type { ChangeTracker } from "./changes/change-tracker.ts";
import { platform } from "./dom/platform.ts";
import { is, within } from "./dom/tree.ts";
import { requireEnabled } from "./input/aim.ts";
import { selectContents, takeFocus } from "./input/text-entry.ts";
import { mention } from "./locate/locate.ts";
import { Listeners } from "./main-world/listeners.ts";
import type { Refs } from "./outline/refs.ts";
import { partsInFront } from "./semantics/modal.ts";
import { isField, isReadOnly, takesText } from "./semantics/states.ts";
import { isTucked, segmentsOf } from "./semantics/widgets.ts";
import type { Target } from "./target.ts";
import { isCalendar, moveTowards } from "./widgets/calendar.ts";
import { Chooser, type Offer, standInFor } from "./widgets/chooser.ts";
import { listsNamedBy, loosely, nearest, optionsIn, popupsOf } from "./widgets/options.ts";
import { groupFor, type Part, partsHeld, planParts, textOfGroup } from "./widgets/segments.ts";
import { isStepped, requireInRange, valueNow } from "./widgets/slider.ts";

/** How `fill` has to go about the held element. */
export type Filling =
  | { kind: "text" | "choice" }
  | { kind: "steps"; now?: number; isSlider: boolean }
  | { kind: "segments"; parts: Part[]; before: string[] }
  | { kind: "calendar"; refusal: string };

export type Choosing = { kind: "select" | "tucked select" | "widget" } | { kind: "datalist"; value: string };

export class WidgetWork {
  private current: Chooser | undefined;

  constructor(
    private readonly target: Target,
    private readonly tracker: ChangeTracker,
    private readonly refs: Refs,
  ) {}

  // Filling

  /** Changes nothing. */
  planFilling(value: string): Filling {
    const { element } = this.target;
    const group = groupFor(element, value);
    if (group) {
      this.target.moveTo(group);
      for (const segment of segmentsOf(group)) requireUsable(segment);
      return { kind: "segments", parts: planParts(group, value), before: partsHeld(group) };
    }
    if (isStepped(element)) requireInRange(element, value);
    if (takesText(element) && !isReadOnly(element)) return { kind: "text" };
    if (isStepped(element) && !takesText(element)) {
      requireUsable(element);
      if (!Number.isFinite(Number(value.trim() || Number.NaN)))
        throw new Failure("invalid_args", `${mention(element)} takes a number`, "give one, such as 40");
      return { kind: "steps", now: valueNow(element), isSlider: element.matches('[role="slider"]') };
    }
    const opensPicker =
      isField(element) &&
      (element.matches('[aria-haspopup="dialog"], [aria-haspopup="grid"]') ||
        (!element.matches('[role="combobox"]') &&
          (getComputedStyle(element).cursor === "pointer" ||
            element.hasAttribute("aria-haspopup") ||
            this.listensForPress(element))));
    if (opensPicker) return { kind: "calendar", refusal: `${mention(element)} is read-only, and opens a picker` };
    return { kind: element.matches('select, [role="combobox"]') ? "choice" : "text" };
  }

  private listensForPress(field: Element): boolean {
    const listeners = new Listeners();
    listeners.scan(field);
    return listeners.has(field) || field.matches("[onclick], [onfocus], [onmousedown]");
  }

  stepsNow(): number | undefined {
    return valueNow(this.target.elementOrRedrawn);
  }

  focusSegment(index: number): void {
    const segment = segmentsOf(this.target.element)[index] ?? this.target.element;
    takeFocus(segment);
    if (takesText(segment)) selectContents(segment);
  }

  readSegments(): { parts: string[]; text: string } {
    return { parts: partsHeld(this.target.element), text: textOfGroup(this.target.element) };
  }

  /** The next thing to do in the calendar that the field has opened. Nothing if it shows none. */
  calendarMove(date: string): { kind: "day" | "off" | "turn" | "year"; ref: string; month?: number } | undefined {
    const move = moveTowards(date, popupsOf(this.tracker.appeared(), this.chooser.opener));
    if (!move) return undefined;
    if ("day" in move) return { kind: move.isOff ? "off" : "day", ref: this.refs.of(move.day) };
    return "turn" in move
      ? { kind: "turn", ref: this.refs.of(move.turn), month: move.month }
      : { kind: "year", ref: this.refs.of(move.year), month: move.month };
  }

  /** Whether the held field has a list of options open, none of which it has chosen. */
  offersOptions(): boolean {
    const field = this.target.elementOrRedrawn;
    return (
      field.matches('[aria-expanded="true"]') ||
      optionsIn([...listsNamedBy(field), ...popupsOf(this.tracker.appeared(), field)]).length > 0
    );
  }

  /** Takes the focus from a date field that has opened a calendar, since it passes its value on only then. */
  leaveCalendar(): boolean {
    const isOpen = popupsOf(this.tracker.appeared(), this.target.elementOrRedrawn).some(isCalendar);
    if (isOpen) platform.focus(undefined);
    return isOpen;
  }

  // Choosing

  /** Changes nothing. */
  planChoosing(wanted: string[]): Choosing {
    const { element } = this.target;
    if (is(element, "input") && element.list) {
      const options = [...element.list.options].filter(({ disabled }) => !disabled);
      const [text = "", another] = wanted;
      if (another !== undefined)
        throw new Failure("invalid_args", `${mention(element)} takes one option`, "give one value");
      const option =
        options.find(({ value }) => value === text) ??
        options.find(({ value, label }) => [value, label].map(loosely).includes(loosely(text)));
      if (option) return { kind: "datalist", value: option.value };
      const hint = `the nearest are ${nearest(
        options.map(({ value }) => value),
        text,
      )
        .slice(0, 10)
        .map(quote)
        .join(", ")}; fill takes any text`;
      throw new Failure("element_missing", `${mention(element)} suggests no ${quote(text)}`, hint);
    }
    const opener = is(element, "select") ? standInFor(element) : element;
    const isMirrored =
      isTucked(element) &&
      element.checkVisibility({ visibilityProperty: true }) &&
      partsInFront().some((part) => within(element, part));
    if (!opener && isMirrored) requireEnabled(element);
    if (!opener) return { kind: isMirrored ? "tucked select" : "select" };
    this.target.moveTo(opener);
    this.beginChoosing();
    return { kind: "widget" };
  }

  beginChoosing(): void {
    this.tracker.prepare(this.target.element);
    this.current = new Chooser(this.target.element, this.tracker, this.refs);
  }

  private get chooser(): Chooser {
    if (!this.current)
      throw new Failure("element_missing", "the widget left the page", "take a snapshot to see what is there");
    return this.current;
  }

  /** `ref` is absent if the opener is gone, or is not to be pressed. */
  opener(): {
    ref?: string;
    isOpen: boolean;
    isInDialog: boolean;
    text: string;
    textBefore: string;
    isCombobox: boolean;
  } {
    const { opener, popups, isInDialog, textBefore } = this.chooser;
    const { isOpen, isInline } = popups;
    const ref = opener.isConnected && !isInline ? this.refs.of(opener) : undefined;
    return {
      ref,
      isOpen,
      isInDialog,
      text: isField(opener) ? opener.value : "",
      textBefore,
      isCombobox: opener.matches('[role="combobox"], [aria-haspopup="listbox"]'),
    };
  }

  offer(wanted: string): Offer {
    return this.chooser.offer(wanted);
  }

  scrollOptions(fromTop: boolean): boolean {
    return this.chooser.popups.scroll(fromTop);
  }

  /** Throws unless the option is absent only because it is chosen already. */
  requireShown(wanted: string): void {
    if (!this.chooser.alreadyShows(wanted)) throw this.chooser.missing(wanted);
  }

  surplus(labels: string[]): string[] {
    return this.chooser.surplus(labels);
  }

  pickWasTaken(): boolean {
    return this.chooser.pickWasTaken();
  }

  confirm(wanted: string, label: string, wasTaken: boolean): void {
    this.chooser.confirm(wanted, label, wasTaken);
  }

  blur(): void {
    this.chooser.blur();
  }

  /** Makes the widget the action's element again. */
  endChoosing(): void {
    if (this.current) this.target.moveTo(this.current.opener);
    this.current = undefined;
  }
}

function requireUsable(control: Element): void {
  requireEnabled(control);
  if (isReadOnly(control))
    throw new Failure("element_disabled", `${mention(control)} is read-only`, "leave it as it is");
}
