import assert from "node:assert/strict";
import { test } from "node:test";
import { holdsDate, holdsTyped, holdsValue } from "./readback.ts";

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
    ["03", "3"],
    ["12,50", "12.50 €"],
    ["-5", "-$5.00"],
    ["1234", "1 234"],
    ["5551234567", "555.123.4567"],
    ["3/4/2024", "03/04/2024"],
    ["9:30", "09:30"],
    ["0301234567", "030 1234567"],
    ["", "(___) ___"],
  ]) {
    assert.ok(holdsValue(wanted, got, { before: "old" }), `${wanted} as ${got}`);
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
    ["1234", "12,34 €"],
    ["125", "12.5"],
    ["5", "-5"],
    ["5", "5-"],
    ["12,50", "1250"],
    ["1.250", "1250"],
    ["5", "5 0"],
    ["01234", "1234"],
    ["+442079460958", "2079460958"],
    ["12345678901234567890", "12345678901234567891"],
    ["1/12/2024", "12/1/2024"],
    ["a1b2", "12"],
    ["ada@mail.example", "ada@mailexample"],
    ["hi 😀", "hi"],
    ["new", "old new", "old"],
    ["", "old", "old"],
  ]) {
    assert.ok(!holdsValue(wanted, got, { before }), `${wanted} as ${got}`);
  }
});

test("a dial code may move beside the field, and a number may lose its zeros", () => {
  assert.ok(holdsValue("+442079460958", "020 7946 0958", { before: "", beside: "United Kingdom +44" }));
  assert.ok(!holdsValue("+442079460958", "2079460958", { before: "", beside: "+1" }));
  assert.ok(holdsValue("007", "7", { before: "", isNumeric: true }));
});

test("typing holds only if the field, or a chip beside it, gained the text", () => {
  for (const [typed, before, after, beside, holds] of [
    ["tea", "", "tea", "", true],
    ["tea", "tea", "teatea", "", true],
    ["tea", "tea", "tea", "", false],
    ["Ada Lovelace", "", "", "", false],
    ["Ada Lovelace", "", "Ada", "", false],
    ["red, green", "", "green", "red", true],
    ["4567", "(555) 123", "(555) 123-4567", "", true],
    ["12.5", "", "125", "", false],
    [" ", "a", "a", "", false],
  ]) {
    const got = holdsTyped(typed, { text: before, beside: "", hasSelection: false }, { text: after, beside });
    assert.equal(got, holds, `${typed} into ${before} gave ${after}`);
  }
});

test("a picked day holds only with its month and year", () => {
  for (const got of ["2024-04-05", "20240405", "5/4/24", "04/05/2024 12:00", "April 5th, 2024", "2024年4月5日"]) {
    assert.ok(holdsDate("2024-04-05", got, ""), got);
    assert.ok(holdsDate("2024-04-05", got, got), `${got}, unchanged`);
  }
  assert.ok(holdsDate("2024-04-05", "5 kwietnia 2024", "5 marca 2024"));
  for (const got of ["2024-03-05", "2024-05-04", "05.03.2024 04:00", "2023-04-05", "March 5, 2024", ""])
    assert.ok(!holdsDate("2024-04-05", got, got), got);
  assert.ok(!holdsDate("2024-04-05", "2024-03-05", ""));
});
