// The page's part in choosing from a list that a page draws itself: which option is meant, and whether it was taken.

import { Failure } from "../../shared/failure.ts";
import { quote } from "../../shared/text.ts";
import type { ChangeTracker } from "../changes/change-tracker.ts";
import { platform } from "../dom/platform.ts";
import { is } from "../dom/tree.ts";
import { requireEnabled } from "../input/aim.ts";
import { mention } from "../locate/locate.ts";
import type { Refs } from "../outline/refs.ts";
import { masker } from "../semantics/secrets.ts";
import { isDisabled, isField, isMarkedChosen } from "../semantics/states.ts";
import { isTucked, widgetAround } from "../semantics/widgets.ts";
import { Display } from "./display.ts";
import { LISTS, loosely, mentions, nearest, type Option, optionsNamed } from "./options.ts";
import { OPENERS, Popups } from "./popups.ts";

const LISTED = 10;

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
  readonly popups: Popups;
  private readonly display: Display;
  private readonly before: { shown: string[]; near: string };
  private picked: Option | undefined;
  /** What the control's own field held. */
  readonly textBefore: string;

  constructor(
    readonly opener: Element,
    tracker: ChangeTracker,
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
    const widget = widgetAround(opener);
    this.textBefore = isField(opener) ? opener.value : "";
    this.popups = new Popups(opener, widget, tracker);
    this.display = new Display(opener, widget, this.popups);
    this.before = { shown: this.display.shown(), near: this.display.nearText() };
  }

  offer(wanted: string): Offer {
    const named = optionsNamed(this.popups.options(), wanted);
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
    const search = this.popups.searchField();
    this.picked = option;
    return {
      isOpen: this.popups.open().length > 0,
      option: option && this.refs.of(option.element),
      label: option?.label,
      isChosen: option && isMarkedChosen(option.element) && this.believesMark(option),
      isLoading: !option && this.popups.isLoading(),
      search: search && this.refs.of(search),
    };
  }

  /** Many lists mark the option under the pointer just as they would a chosen one. */
  private believesMark(option: Option): boolean {
    const { element, label } = option;
    const isActive =
      /highlight|active|focus/i.test(element.className) ||
      (element.id !== "" && document.querySelector(`[aria-activedescendant="${CSS.escape(element.id)}"]`) !== null);
    return (
      this.popups.isInline ||
      mentions(this.display.nearText(), loosely(label)) > 0 ||
      (this.takesSeveral(option) && !isActive)
    );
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
    return this.popups
      .options()
      .filter(isSurplus)
      .map(({ label }) => label);
  }

  /** Whether a list that takes several shows the label among its chosen ones, and so no longer offers it. */
  alreadyShows(wanted: string): boolean {
    return loosely(this.textBefore) !== loosely(wanted) && this.before.shown.includes(loosely(wanted));
  }

  missing(wanted: string): Failure {
    const labels = nearest(this.popups.labelsSeen, wanted);
    if (!labels.length && !this.popups.hasAppeared && !isField(this.opener))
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
      (!this.popups.isOpen || !picked.element.isConnected || isMarkedChosen(picked.element)) &&
      (!this.popups.isInline || isMarkedChosen(picked.element))
    );
  }

  /** Throws unless the widget now shows the option. `wasTaken` is what `pickWasTaken` said. */
  confirm(wanted: string, label: string, wasTaken: boolean): void {
    const shown = this.display.shown();
    const names = [loosely(wanted), loosely(label)];
    const typed = isField(this.opener) && !wasTaken ? loosely(this.opener.value) : undefined;
    const others = [...this.popups.labelsSeen].map(loosely).filter((other) => !names.includes(other));
    const holds = (text: string): boolean =>
      text !== typed && !others.includes(text) && names.some((name) => mentions(text, name) > 0);
    if (this.popups.isInline ? wasTaken : shown.some(holds)) return;
    const count = (text: string): number => mentions(text, names[0] ?? "");
    const showsAnother = shown.some((text) => others.includes(text));
    const isCommand = this.picked?.element.matches('[role^="menuitem"], a[href], button') === true;
    // A widget may show its choice beside itself, or only as a flag or a code.
    if (count(this.display.nearText()) > count(this.before.near) && wasTaken) return;
    if (wasTaken && !showsAnother && (isCommand || shown.join() !== this.before.shown.join())) return;
    const state = shown.length
      ? `shows ${quote(masker.abridge(this.display.shownAsIs().join(" "), 100))}`
      : "shows no choice";
    throw new Failure(
      "state_mismatch",
      `${quote(label)} was pressed, but ${mention(this.opener)} ${state}`,
      "look for a message that says why",
    );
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
    .map((label) => quote(masker.abridge(label, 60)))
    .join(", ");
}
