import assert from "node:assert/strict";
import { test } from "node:test";
import { createContext, runInContext } from "node:vm";
import { outcomeOf, scriptFor } from "./script.ts";

function page() {
  const context = createContext({ Element: class {}, Node: class {}, Window: class {} });
  return async (code: string) => outcomeOf(structuredClone(await runInContext(scriptFor(code), context))).value;
}

test("code gives the value of what ran last", async () => {
  const evaluate = page();
  const programs = {
    "1 + 1 // sum": 2,
    "const a = 2; a * 3;": 6,
    "const a = 5\na": 5,
    "{a: 1}": { a: 1 },
    "if (false) 'no'; else { 'yes' }": "yes",
    "await (Promise.resolve(4))": 4,
    "const b = await Promise.resolve(1); return b + 1": 2,
    "Promise.resolve(new Map([[1, 2n]]))": [[1, "2"]],
    "const loop = {}; loop.self = loop; loop": { self: "[circular]" },
  };
  for (const [code, wanted] of Object.entries(programs)) assert.deepEqual(await evaluate(code), wanted, code);
});

test("var and function outlive the call", async () => {
  const evaluate = page();
  await evaluate("var kept = 3; function twice(n) { return n * 2 }");
  assert.equal(await evaluate("twice(kept)"), 6);
});

test("errors keep their text", async () => {
  const evaluate = page();
  const failures = {
    "null.x": /TypeError/,
    "Promise.reject(new RangeError('far'))": /RangeError: far/,
    "throw {why: 1}": /"why":1/,
    "1 +": /SyntaxError/,
  };
  for (const [code, message] of Object.entries(failures))
    await assert.rejects(evaluate(code), { code: "evaluation_failed", message }, code);
});
