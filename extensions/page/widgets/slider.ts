// A slider or a spinbutton that takes no text, and is set by its arrow keys.

import { Failure } from "../../shared/failure.ts";
import { mention } from "../locate/locate.ts";

export function isStepped(element: Element): boolean {
  return element.matches('[role="slider"], [role="spinbutton"]');
}

function numberIn(element: Element, name: string): number {
  return Number.parseFloat(element.getAttribute(`aria-value${name}`) ?? "");
}

export function valueNow(element: Element): number | undefined {
  const now = numberIn(element, "now");
  return Number.isNaN(now) ? undefined : now;
}

export function requireInRange(element: Element, value: string): void {
  const [least, most, wanted] = [
    numberIn(element, "min"),
    numberIn(element, "max"),
    Number(value.trim() || Number.NaN),
  ];
  if (!(wanted < least || wanted > most)) return;
  const range = [!Number.isNaN(least) && `at least ${least}`, !Number.isNaN(most) && `at most ${most}`]
    .filter(Boolean)
    .join(" and ");
  throw new Failure("invalid_args", `${mention(element)} takes ${range}`, "give a number in that range");
}
