import assert from "node:assert/strict";
import { test } from "node:test";
import { holdsValue } from "./readback.ts";

test("a reformatted value holds", () => {
  for (const [wanted, got] of [
    ["5551234567", "(555) 123-4567"],
    ["5551234567", "+1 555 123 4567"],
    ["4242424242424242", "4242 4242 4242 4242"],
    ["1234.5", "$1,234.50"],
    ["1234.5", "1.234,50 €"],
    ["12", "12 kg"],
    ["ab-12", "AB12"],
    ["  Ada ", "Ada"],
    ["0131", "01/31"],
    ["", "(___) ___"],
  ]) {
    assert.ok(holdsValue(wanted, got, "old"), `${wanted} as ${got}`);
  }
});

test("a value that was cut, dropped, changed or added to does not", () => {
  for (const [wanted, got, before = ""] of [
    ["94107-1234", "94107"],
    ["hello", ""],
    ["5", "50"],
    ["12.5", "125"],
    ["-5", "5"],
    ["1234", "12.34"],
    ["a1b2", "12"],
    ["ada@mail.example", "ada@mailexample"],
    ["hi 😀", "hi"],
    ["new", "old new", "old"],
    ["", "old", "old"],
  ]) {
    assert.ok(!holdsValue(wanted, got, before), `${wanted} as ${got}`);
  }
});
