// The month that a date picker shows, and the way from it to another day.

import { descendants, is } from "../dom/tree.ts";
import type { Line } from "../outline/line.ts";
import { Outline } from "../outline/outline.ts";
import { isDisabled } from "../semantics/states.ts";
import { isSeen } from "../semantics/view.ts";

/** The next thing to press, or the field to type the year into. */
export type Move =
  { day: Element; isOff: boolean } | { turn: Element; month: number } | { year: Element; month: number };

const DATED = ["data-date", "data-day", "datetime", "aria-label", "title"];
const DAYS_OF_A_MONTH = 28;

/** As YYYY-MM-DD. A day's cell says its date in ISO form, or in English. */
function dateOf(cell: Element): string | undefined {
  if (!/^\s*\d\d?\s*$/.test(cell.textContent)) return undefined;
  for (const name of DATED) {
    const text = cell.getAttribute(name) ?? "";
    if (/^\d{4}-\d\d-\d\d/.test(text)) return text.slice(0, 10);
    const words = /[a-z]{3,}\.? \d\d?,? \d{4}|\d\d? [a-z]{3,},? \d{4}/i.exec(
      text.replace(/(?<=\d)(st|nd|rd|th)\b/, ""),
    )?.[0];
    const time = Date.parse(`${words} 12:00 UTC`);
    if (words && !Number.isNaN(time)) return new Date(time).toISOString().slice(0, 10);
  }
  return undefined;
}

function monthOf(date: string): number {
  return Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7));
}

export function isCalendar(popup: Element): boolean {
  const numbers = new Set(descendants(popup).map((cell) => (cell.firstElementChild ? "" : cell.textContent.trim())));
  return Array.from({ length: DAYS_OF_A_MONTH }, (_, day) => String(day + 1)).every((day) => numbers.has(day));
}

export function moveTowards(wanted: string, popups: Element[]): Move | undefined {
  const days = popups
    .flatMap((popup) => descendants(popup).toArray())
    .flatMap((cell) => {
      const date = dateOf(cell);
      return date && isSeen(cell) ? { cell, date } : [];
    });
  const middle = days[days.length >> 1];
  if (!middle || days.length < DAYS_OF_A_MONTH) return undefined;
  const day = days.find(({ date }) => date === wanted)?.cell;
  if (day) return { day, isOff: isDisabled(day) || /disabled/.test(day.className) };
  const month = monthOf(middle.date);
  const lines = popups
    .flatMap((popup) => new Outline().of(popup).toArray())
    .filter(({ actionable, invisible }) => actionable && !invisible);
  const year = lines.find(
    ({ owner }) => is(owner, "input") && /^\d{4}$/.test(owner.value) && owner.value !== wanted.slice(0, 4),
  )?.owner;
  if (year) return { year, month };
  const way = monthOf(wanted) < month ? /prev|back|left|[<‹←]/i : /next|forward|right|[>›→]/i;
  const words = ({ name, states, owner }: Line): string => `${name}${states} ${owner.getAttribute("class")}`;
  const turns = lines.filter((line) => way.test(words(line)) && !dateOf(line.owner));
  const byYear = (line: Line): boolean => /year|super|double/i.test(words(line));
  const turn =
    turns.find((line) => byYear(line) === Math.abs(monthOf(wanted) - month) >= 12) ??
    turns.find((line) => !byYear(line));
  return turn && { turn: turn.owner, month };
}
