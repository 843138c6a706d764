import assert from "node:assert/strict";
import { test } from "node:test";
import { csvRecord } from "./csv.ts";

test("a formula stays text, and a number stays a number", () => {
  const fields = {
    "=1+1": "'=1+1",
    "-2+3": "'-2+3",
    "+44 20 7946": "'+44 20 7946",
    "@SUM(A1)": "'@SUM(A1)",
    "＝1": "'＝1",
    "a;=1": '"a;=1"',
    "-4.5": "-4.5",
    "−4.5": "-4.5",
    "+3%": "+3%",
    "-$1,200.50": '"-$1,200.50"',
    "-1e-3": "-1e-3",
    'say "hi"\nnow': '"say ""hi""\nnow"',
    "": '""',
  };
  for (const [shown, written] of Object.entries(fields)) assert.equal(csvRecord([shown]), `${written}\r`);
});
