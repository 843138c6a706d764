// The popups in which one widget lists its options.

import type { ChangeTracker } from "../changes/change-tracker.ts";
import { descendants, focusedElement, lineage, within } from "../dom/tree.ts";
import { isFloating } from "../dom/visibility.ts";
import { editorText, isDisabled, isField, isReadOnly } from "../semantics/states.ts";
import { isSeen } from "../semantics/view.ts";
import { LISTS, listsNamedBy, type Option, optionsIn, popupsOf } from "./options.ts";

export const OPENERS = '[role="combobox"], [aria-haspopup]:not([aria-haspopup="false"]), [aria-expanded]';

export class Popups {
  private readonly known = new Set<Element>();
  /** Of every enabled option that they have listed so far. */
  readonly labelsSeen = new Set<string>();

  constructor(
    private readonly opener: Element,
    private readonly widget: Element,
    private readonly tracker: ChangeTracker,
  ) {
    for (const popup of this.alreadyOpen()) this.known.add(popup);
  }

  /** Whether the options are always there, and need no opening or closing. */
  get isInline(): boolean {
    return this.opener.matches(LISTS) && !this.opener.matches(OPENERS) && optionsIn([this.opener]).length > 0;
  }

  private alreadyOpen(): Element[] {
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

  options(): Option[] {
    if (!this.isInline) {
      const named = listsNamedBy(this.opener, this.widget.querySelector('[role="combobox"]'));
      for (const popup of [...named, ...popupsOf(this.tracker.appeared(), this.opener)]) this.known.add(popup);
    }
    const options = optionsIn(this.open());
    for (const { label, element } of options) if (!isDisabled(element)) this.labelsSeen.add(label);
    return options;
  }

  open(): Element[] {
    return [...this.known].filter(
      (popup) => popup.isConnected && isSeen(popup) && (popup.textContent.trim() || popup.querySelector("input, slot")),
    );
  }

  get isOpen(): boolean {
    return !this.isInline && this.open().length > 0;
  }

  get hasAppeared(): boolean {
    return this.known.size > 0;
  }

  contain(element: Element): boolean {
    return this.known.values().some((popup) => within(element, popup));
  }

  isLoading(): boolean {
    const isBusy = (area: Element): boolean =>
      area.matches('[aria-busy="true"], :has([aria-busy="true"], [role="progressbar"])') ||
      area.getAnimations({ subtree: true }).some(({ effect }) => effect?.getTiming().iterations === Infinity);
    const popups = this.open();
    return (
      [this.widget, ...popups].some(isBusy) ||
      popups.some((popup) => /^(loading|searching)\b/i.test(editorText(popup).trim()))
    );
  }

  searchField(): Element | undefined {
    const areas = [
      ...this.open().map(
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
    const popups = this.open();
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
}
