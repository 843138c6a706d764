import assert from "node:assert/strict";
import { test } from "node:test";
import { forAll } from "../testing/random.ts";
import { holdsValue } from "./readback.ts";

const LOCALES = ["en-US", "de-DE", "fr-FR", "de-CH", "en-IN"];
const DIGITS = [..."0123456789"];

function amount(random) {
  const whole = random.pick([..."123456789"]) + random.text(DIGITS, 7);
  return Number(`${random.pick(["", "-"])}${whole}.${random.text(DIGITS, 2)}0`);
}

const written = (random, number) =>
  number.toLocaleString(random.pick(LOCALES), { style: "currency", currency: random.pick(["EUR", "USD"]) });

test("an amount holds in any locale's way of writing it", () =>
  forAll((random) => {
    const number = amount(random);
    const shown = written(random, number);
    assert.ok(holdsValue(String(number), shown, { before: "" }), `${number} as ${shown}`);
  }));

test("an amount with another sign, scale or digit does not", () =>
  forAll((random) => {
    const number = amount(random);
    const shown = written(random, random.pick([-number, number * 10, number / 100, number * 100, number + 1]));
    assert.ok(!holdsValue(String(number), shown, { before: "" }), `${number} as ${shown}`);
  }));
