// What a widget shows as its value, outside its popups.

import { oneLine } from "../../shared/text.ts";
import { descendants, is, isText, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { nameOf } from "../semantics/names.ts";
import { loosely } from "./options.ts";
import type { Popups } from "./popups.ts";

const NEAR_LEVELS = 2;

export class Display {
  constructor(
    private readonly opener: Element,
    private readonly widget: Element,
    private readonly popups: Popups,
  ) {}

  /** The texts by which the widget shows its value. */
  shown(): string[] {
    return this.shownAsIs().map(loosely);
  }

  shownAsIs(): string[] {
    const values = [this.widget, ...this.widget.querySelectorAll("input, select, [title]")].flatMap((part) => {
      if (this.popups.contain(part)) return [];
      if (is(part, "select")) return [...part.selectedOptions].map(({ label }) => label);
      return is(part, "input") ? part.value : (part.getAttribute("title") ?? []);
    });
    const name = is(this.opener, "button") ? nameOf(this.opener) : "";
    return [...this.textsIn(this.widget), ...values, name].map(oneLine).filter(Boolean);
  }

  nearText(): string {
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
        !this.popups.contain(element) &&
        isVisible(element) &&
        !element.closest("select") &&
        !element.closest("label, [aria-live], [role=status]")?.matches(":not(:has(input))")
      )
        texts.push(text);
    }
    return texts;
  }
}
