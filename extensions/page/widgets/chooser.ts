// The page's part in choosing from a list that a page draws itself: what it offers, and what it shows as chosen.

import { Failure } from "../../shared/failure.ts";
import { abridge, oneLine, quote } from "../../shared/text.ts";
import type { ChangeTracker } from "../changes/change-tracker.ts";
import { platform } from "../dom/platform.ts";
import { descendants, focusedElement, is, isText, lineage, within } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { requireEnabled } from "../input/aim.ts";
import { mention } from "../locate/locate.ts";
import type { Refs } from "../outline/refs.ts";
import { nameOf } from "../semantics/names.ts";
import { editorText, isDisabled, isField, isMarkedChosen, isReadOnly } from "../semantics/states.ts";
import { isSeen } from "../semantics/view.ts";
import { isTucked, widgetAround } from "../semantics/widgets.ts";
import {
  isFloating,
  LISTS,
  listsNamedBy,
  loosely,
  nearest,
  type Option,
  optionsIn,
  optionsNamed,
  popupsOf,
} from "./options.ts";

const OPENERS = '[role="combobox"], [aria-haspopup]:not([aria-haspopup="false"]), [aria-expanded]';
const LISTED = 10;
const NEAR_LEVELS = 2;

export interface Offer {
  isOpen: boolean;
  /** The ref of the option that was asked for. */
  option?: string;
  label?: string;
  isChosen?: boolean;
  /** The ref of a field that narrows the list. */
  search?: string;
  /** Whether the list says that its options are on their way. */
  isLoading: boolean;
}

/** The widget that a page has put in the place of a select, if there is one. */
export function standInFor(select: HTMLSelectElement): Element | undefined {
  if (!isTucked(select)) return undefined;
  const places = [select.nextElementSibling, select.previousElementSibling, select.parentElement?.closest(OPENERS)];
  const openers = places.flatMap((place) => (place ? [place, ...place.querySelectorAll(OPENERS)] : []));
  return openers.find((each) => each.matches(OPENERS) && each.checkVisibility({ visibilityProperty: true }));
}

export class Chooser {
  private readonly widget: Element;
  private readonly popups = new Set<Element>();
  private readonly labelsSeen = new Set<string>();
  private readonly before: { shown: string[]; near: string };
  private picked: Option | undefined;
  /** What the control's own field held. */
  readonly textBefore: string;

  constructor(
    readonly opener: Element,
    private readonly tracker: ChangeTracker,
    private readonly refs: Refs,
  ) {
    requireEnabled(opener);
    const mayOpen = opener.closest(`${OPENERS}, ${LISTS}`) || opener.querySelector(`${OPENERS}, ${LISTS}`);
    const isOtherControl =
      opener.matches(
        'a[href]:not([href^="#"]), input:not([type="text"], [type="search"], [type="email"], [type="button"], :not([type])), textarea, h1, h2, h3, p',
      ) ||
      (is(opener, "button") && opener.type === "submit" && opener.form);
    if (!mayOpen && isOtherControl)
      throw new Failure(
        "element_action_failed",
        `${mention(opener)} has no list of options`,
        "use click, check or fill",
      );
    this.widget = widgetAround(opener);
    this.textBefore = isField(opener) ? opener.value : "";
    for (const popup of this.popupsAlreadyOpen()) this.popups.add(popup);
    this.before = { shown: this.shown(), near: this.nearText() };
  }

  /** Whether the options are always there, and need no opening or closing. */
  get isInline(): boolean {
    return this.opener.matches(LISTS) && !this.opener.matches(OPENERS) && optionsIn([this.opener]).length > 0;
  }

  private popupsAlreadyOpen(): Element[] {
    if (this.isInline) return [this.opener];
    const isExpanded =
      this.widget.matches('[aria-expanded="true"]') || this.widget.querySelector('[aria-expanded="true"]');
    const floating = [...(isExpanded ? document : this.widget).querySelectorAll(LISTS)].filter(
      (list) =>
        !within(this.opener, list) &&
        isSeen(list) &&
        lineage(list).some((at) => !within(this.opener, at) && isFloating(at)),
    );
    return isExpanded ? [...listsNamedBy(this.opener), ...floating] : floating;
  }

  private options(): Option[] {
    if (!this.isInline) {
      const named = listsNamedBy(this.opener, this.widget.querySelector('[role="combobox"]'));
      for (const popup of [...named, ...popupsOf(this.tracker.appeared(), this.opener)]) this.popups.add(popup);
    }
    const options = optionsIn(this.openPopups());
    for (const { label, element } of options) if (!isDisabled(element)) this.labelsSeen.add(label);
    return options;
  }

  private openPopups(): Element[] {
    return [...this.popups].filter(
      (popup) => popup.isConnected && isSeen(popup) && (popup.textContent.trim() || popup.querySelector("input, slot")),
    );
  }

  get isOpen(): boolean {
    return !this.isInline && this.openPopups().length > 0;
  }

  offer(wanted: string): Offer {
    const named = optionsNamed(this.options(), wanted);
    const [option] = named.filter(({ element }) => !isDisabled(element));
    if (named.length && !option)
      throw new Failure("element_disabled", `the option ${quote(wanted)} is disabled`, "choose another");
    const rivals = new Set(named.map(({ label }) => label));
    if (rivals.size > 1)
      throw new Failure(
        "ambiguous_selector",
        `several options fit ${quote(wanted)}`,
        `give one of ${listOf([...rivals])}`,
      );
    const search = this.searchField();
    this.picked = option;
    return {
      isOpen: this.openPopups().length > 0,
      option: option && this.refs.of(option.element),
      label: option?.label,
      isChosen: option && isMarkedChosen(option.element) && this.believesMark(option),
      isLoading: !option && this.isLoading(),
      search: search && this.refs.of(search),
    };
  }

  private isLoading(): boolean {
    const isBusy = (area: Element): boolean =>
      area.matches('[aria-busy="true"], :has([aria-busy="true"], [role="progressbar"])') ||
      area.getAnimations({ subtree: true }).some(({ effect }) => effect?.getTiming().iterations === Infinity);
    const popups = this.openPopups();
    return (
      [this.widget, ...popups].some(isBusy) ||
      popups.some((popup) => /^(loading|searching)\b/i.test(editorText(popup).trim()))
    );
  }

  /** Many lists mark the option under the pointer just as they would a chosen one. */
  private believesMark(option: Option): boolean {
    const { element, label } = option;
    const isActive =
      /highlight|active|focus/i.test(element.className) ||
      (element.id !== "" && document.querySelector(`[aria-activedescendant="${CSS.escape(element.id)}"]`) !== null);
    return this.isInline || this.nearText().includes(loosely(label)) || (this.takesSeveral(option) && !isActive);
  }

  private takesSeveral({ element }: Option): boolean {
    return (
      element.closest('[aria-multiselectable="true"]') !== null ||
      element.matches('[aria-checked]:not([role$="radio"]), :has([type="checkbox"])')
    );
  }

  /** The labels of the chosen options that are not wanted, in a list that takes several. */
  surplus(labels: string[]): string[] {
    const isSurplus = (option: Option): boolean =>
      this.takesSeveral(option) &&
      isMarkedChosen(option.element) &&
      this.believesMark(option) &&
      !labels.includes(option.label);
    return this.options()
      .filter(isSurplus)
      .map(({ label }) => label);
  }

  private searchField(): Element | undefined {
    const areas = [
      ...this.openPopups().map(
        (popup) =>
          lineage(popup)
            .filter((at) => !within(this.opener, at) && isFloating(at))
            .toArray()
            .at(-1) ?? popup,
      ),
      this.widget,
    ];
    const fields = [focusedElement(), ...areas.flatMap((area) => [area, ...area.querySelectorAll("input, textarea")])];
    const fits = (field: Element | null): field is Element =>
      field !== null &&
      isField(field) &&
      !isReadOnly(field) &&
      !isDisabled(field) &&
      field.getAttribute("aria-hidden") !== "true" &&
      field.checkVisibility({ visibilityProperty: true }) &&
      areas.some((area) => within(field, area));
    return fields.find(fits);
  }

  /** Returns false at the end of the list. */
  scroll(fromTop: boolean): boolean {
    const popups = this.openPopups();
    const around = popups.flatMap((popup) =>
      lineage(popup)
        .filter((at) => !within(this.opener, at))
        .toArray(),
    );
    const pane = [...popups, ...around, ...popups.flatMap((popup) => descendants(popup).take(30).toArray())].find(
      (at) =>
        at.scrollHeight > at.clientHeight + 4 && at.clientHeight > 20 && getComputedStyle(at).overflowY !== "visible",
    );
    const top = pane?.scrollTop ?? 0;
    const drawn = this.options().at(-1)?.element.getBoundingClientRect().bottom ?? 0;
    // It goes on from the last option that is drawn, which in a list that loads by pages is its end.
    const step = pane ? Math.max(pane.clientHeight * 0.9, drawn - pane.getBoundingClientRect().top - 30) : 0;
    pane?.scrollTo({ top: fromTop ? 0 : top + step, behavior: "instant" });
    return pane !== undefined && Math.abs(pane.scrollTop - top) >= 1;
  }

  /** Whether a list that takes several shows the label among its chosen ones, and so no longer offers it. */
  alreadyShows(wanted: string): boolean {
    return loosely(this.textBefore) !== loosely(wanted) && this.before.shown.includes(loosely(wanted));
  }

  missing(wanted: string): Failure {
    const labels = nearest(this.labelsSeen, wanted);
    if (!labels.length && !this.popups.size && !isField(this.opener))
      return new Failure(
        "element_action_failed",
        `${mention(this.opener)} opened no list of options`,
        "click it, and read the changes",
      );
    const hint = labels.length
      ? `the nearest options are ${listOf(labels)}`
      : "it offered none; try a part of the name with fill";
    return new Failure("element_missing", `${mention(this.opener)} has no option ${quote(wanted)}`, hint);
  }

  /** Call just after the press, while the list may still be open. */
  pickWasTaken(): boolean {
    const { picked } = this;
    return (
      picked !== undefined &&
      (!this.isOpen || !picked.element.isConnected || isMarkedChosen(picked.element)) &&
      (!this.isInline || isMarkedChosen(picked.element))
    );
  }

  /** Throws unless the widget now shows the option. `wasTaken` is what `pickWasTaken` said. */
  confirm(wanted: string, label: string, wasTaken: boolean): void {
    const shown = this.shown();
    const names = [loosely(wanted), loosely(label)];
    const typed = isField(this.opener) && !wasTaken ? loosely(this.opener.value) : undefined;
    const others = [...this.labelsSeen].map(loosely).filter((other) => !names.includes(other));
    const holds = (text: string): boolean =>
      text !== typed && !others.includes(text) && names.some((name) => text.includes(name));
    if (this.isInline ? wasTaken : shown.some(holds)) return;
    const count = (text: string): number => text.split(names[0] ?? "").length;
    const showsAnother = shown.some((text) => others.includes(text));
    const isCommand = this.picked?.element.matches('[role^="menuitem"], a[href], button') === true;
    // A widget may show its choice beside itself, or only as a flag or a code.
    if (count(this.nearText()) > count(this.before.near) && wasTaken) return;
    if (wasTaken && !showsAnother && (isCommand || shown.join() !== this.before.shown.join())) return;
    const state = shown.length ? `shows ${quote(abridge(this.shownAsIs().join(" "), 100))}` : "shows no choice";
    throw new Failure(
      "state_mismatch",
      `${quote(label)} was pressed, but ${mention(this.opener)} ${state}`,
      "look for a message that says why",
    );
  }

  /** The texts by which the widget shows its value. */
  private shown(): string[] {
    return this.shownAsIs().map(loosely);
  }

  private shownAsIs(): string[] {
    const values = [this.widget, ...this.widget.querySelectorAll("input, select, [title]")].flatMap((part) => {
      if (this.isInPopup(part)) return [];
      if (is(part, "select")) return [...part.selectedOptions].map(({ label }) => label);
      return is(part, "input") ? part.value : (part.getAttribute("title") ?? []);
    });
    const name = is(this.opener, "button") ? nameOf(this.opener) : "";
    return [...this.textsIn(this.widget), ...values, name].map(oneLine).filter(Boolean);
  }

  private nearText(): string {
    const around =
      lineage(this.widget)
        .take(NEAR_LEVELS + 1)
        .filter((at) => at === this.widget || !is(at, "html"))
        .toArray()
        .at(-1) ?? this.widget;
    return loosely([...this.textsIn(around), ...this.shown()].join(" "));
  }

  private textsIn(root: Element): string[] {
    const texts: string[] = [];
    for (const element of [root, ...descendants(root).take(2000)]) {
      const text = oneLine([...element.childNodes].map((node) => (isText(node) ? node.data : "")).join(""));
      if (
        text &&
        !this.isInPopup(element) &&
        isVisible(element) &&
        !element.closest("select") &&
        !element.closest("label, [aria-live], [role=status]")?.matches(":not(:has(input))")
      )
        texts.push(text);
    }
    return texts;
  }

  private isInPopup(element: Element): boolean {
    return this.popups.values().some((popup) => within(element, popup));
  }

  /** Escape would close a dialog around the widget too, so there the focus is taken away first. */
  get isInDialog(): boolean {
    return this.opener.closest('dialog, [role="dialog"], [role="alertdialog"]') !== null;
  }

  blur(): void {
    platform.focus(undefined);
  }
}

function listOf(labels: string[]): string {
  return labels
    .slice(0, LISTED)
    .map((label) => quote(abridge(label, 60)))
    .join(", ");
}
