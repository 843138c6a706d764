// A date or a time that is entered part by part.

import { Failure } from "../../shared/failure.ts";
import { oneLine } from "../../shared/text.ts";
import { lineage } from "../dom/tree.ts";
import { mention } from "../locate/locate.ts";
import { currentValue } from "../semantics/states.ts";
import { segmentsOf, type Unit, unitOf } from "../semantics/widgets.ts";

export interface Part {
  /** Its place in the group. */
  index: number;
  /** What is typed into it. Empty to clear it. */
  keys: string;
}

const ISO = /^(?:(\d{4})-(\d\d?)(?:-(\d\d?))?)?[T ]?(?:(\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?)?$/i;
/** A day can be set only once its month and year allow it. */
const ORDER: (Unit | undefined)[] = ["year", "month", "day", "hour", "minute", "second", "period"];

/** The group that a value is meant for: the element, one inside it, or, for a whole date, the one around it. */
export function groupFor(element: Element, value: string): Element | undefined {
  const isPart = element.matches('[role="spinbutton"], input[aria-hidden="true"]') && /\d\D+\d/.test(value);
  const candidates = isPart ? lineage(element).drop(1).take(4) : [element];
  return [...candidates].find((each) => segmentsOf(each).length > 0);
}

export function planParts(group: Element, value: string): Part[] {
  const segments = segmentsOf(group);
  const units = segments.map(unitOf);
  if (!value.trim()) return segments.map((_, index) => ({ index, keys: "" }));
  const wanted = isoParts(value.trim(), units) ?? partsInOrder(value, units);
  const [year = 2024, month = 1, day = 1] = ORDER.slice(0, 3).map((unit) =>
    wanted?.has(unit) ? Number(wanted.get(unit)) : undefined,
  );
  const date = new Date(Date.UTC(year, month - 1, day));
  const isReal =
    date.getUTCMonth() === month - 1 &&
    date.getUTCDate() === day &&
    Number(wanted?.get("hour") ?? 0) < 24 &&
    Number(wanted?.get("minute") ?? 0) < 60;
  if (
    !wanted ||
    !isReal ||
    units.some((unit) => !wanted.has(unit)) ||
    [...wanted.keys()].some((unit) => !units.includes(unit))
  ) {
    const form = [
      units.includes("year") && (units.includes("day") ? "YYYY-MM-DD" : "YYYY-MM"),
      units.includes("hour") && (units.includes("second") ? "HH:MM:SS" : "HH:MM"),
    ];
    throw new Failure(
      "invalid_args",
      `${mention(group)} takes ${units.join(", ")}, and cannot hold that value`,
      `give ${form.filter(Boolean).join("T")}`,
    );
  }
  return units
    .map((unit, index) => ({ index, keys: wanted.get(unit)?.padStart(unit === "period" ? 1 : 2, "0") ?? "" }))
    .sort((a, b) => ORDER.indexOf(units[a.index]) - ORDER.indexOf(units[b.index]));
}

function isoParts(value: string, units: (Unit | undefined)[]): Map<Unit | undefined, string> | undefined {
  const found = ISO.exec(value)?.slice(1);
  if (!found) return undefined;
  const parts = new Map(ORDER.flatMap((unit, at) => (found[at] ? [[unit, found[at].toLowerCase()] as const] : [])));
  if (!units.includes("second") && Number(parts.get("second")) === 0) parts.delete("second");
  else if (parts.has("hour") && units.includes("second") && !parts.has("second")) parts.set("second", "0");
  if (!parts.has("hour")) return parts;
  const period = parts.get("period");
  const hour = period ? (Number(parts.get("hour")) % 12) + (period === "pm" ? 12 : 0) : Number(parts.get("hour"));
  parts.delete("period");
  if (!units.includes("period") || hour > 23) return parts.set("hour", String(hour));
  return parts.set("hour", String(hour % 12 || 12)).set("period", hour < 12 ? "a" : "p");
}

function partsInOrder(value: string, units: (Unit | undefined)[]): Map<Unit | undefined, string> | undefined {
  const given = value.toLowerCase().match(/\d+|[ap](?=\.?m)/g) ?? [];
  const parts = new Map(units.map((unit, at) => [unit, given[at] ?? ""]));
  return given.length === units.length && (parts.get("year")?.length ?? 4) === 4 ? parts : undefined;
}

/** The parts as they would be typed to give what the group holds now. */
export function partsHeld(group: Element): string[] {
  return segmentsOf(group).map((segment) => {
    const text = currentValue(segment) ?? segment.textContent;
    if (unitOf(segment) === "period") return /[ap](?=\.?m)/i.exec(text)?.[0].toLowerCase() ?? "";
    return (
      /\d+/.exec(text)?.[0] ??
      (/\d/.test(segment.getAttribute("aria-valuenow") ?? "") ? segment.getAttribute("aria-valuenow") : "") ??
      ""
    );
  });
}

export function textOfGroup(group: Element): string {
  const [first] = segmentsOf(group);
  const around = lineage(first ?? group).find((at) => segmentsOf(at).length === segmentsOf(group).length);
  return oneLine(around?.textContent.replace(/[\u2066-\u2069\u200e]/g, "") ?? "");
}
