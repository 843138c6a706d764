// The box that a page draws around, or in place of, a control of its own making.

import { sizeOf } from "../../shared/geometry.ts";
import { is, lineage, within } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { viewOf } from "./view.ts";

const FIELDS =
  'input:not([type="hidden"]), select, textarea, [role="combobox"], [role="slider"], [role="switch"], [role="checkbox"]';
const POPUP = '[role="listbox"], [role="menu"], [role="dialog"]';
const LEVELS = 4;
const TALLEST = 120;

/** The largest small box that holds the control and no other. It is the control itself if there is none. */
export function widgetAround(control: Element): Element {
  const isOther = (field: Element): boolean =>
    !within(field, control) && !within(control, field) && !isTucked(field) && !isInPopup(field);
  const isInPopup = (field: Element): boolean => field.closest(POPUP) !== control.closest(POPUP);
  let widget = control;
  for (const at of lineage(control).drop(1).take(LEVELS)) {
    const isPart = !at.matches("body, form, fieldset, tr, dialog") && at.getBoundingClientRect().height <= TALLEST;
    if (!isPart || at.querySelectorAll(FIELDS).values().some(isOther)) break;
    widget = at;
  }
  return widget;
}

/** Whether a real control is kept where no pointer reaches it, as libraries do with the one that they stand in for. */
export function isTucked(control: Element): boolean {
  const { clip, clipPath, opacity } = getComputedStyle(control);
  const box = control.getBoundingClientRect();
  return (
    !isVisible(control) ||
    viewOf(control).forReaders ||
    sizeOf(box) <= 16 ||
    box.right < 0 ||
    opacity === "0" ||
    clip !== "auto" ||
    clipPath !== "none"
  );
}

/** The parts of a date or a time, if the element is a group of them. */
export function segmentsOf(group: Element): HTMLElement[] {
  const parts = [...group.querySelectorAll<HTMLElement>('[role="spinbutton"]')];
  const isGroup = parts.length >= 2 && parts.length <= 8 && new Set(parts.map(unitOf)).size === parts.length;
  return isGroup && !is(group, "form") && parts.some((part) => /^(year|month|hour)$/.test(unitOf(part) ?? ""))
    ? parts
    : [];
}

export type Unit = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

/** The label tells in English, and the range in any language. */
export function unitOf(part: Element): Unit | undefined {
  const words = `${part.getAttribute("data-type")} ${part.getAttribute("aria-label")?.split(",")[0]}`.toLowerCase();
  if (/period|meridiem|am\/pm/.test(words)) return "period";
  const named = /year|month|day|hour|minute|second/.exec(words)?.[0];
  if (named) return named as Unit;
  const most = Number(part.getAttribute("aria-valuemax"));
  return most >= 2100
    ? "year"
    : most >= 28 && most <= 31
      ? "day"
      : most === 23
        ? "hour"
        : most === 59
          ? "minute"
          : most === 12
            ? "month"
            : undefined;
}
