import assert from "node:assert/strict";
import { test } from "node:test";
import { Failure, ignoreRefusal, ignoreUnreachable, toWire } from "./failure.ts";
import { faultOf } from "./faults.ts";
import { keptUnlessFailed } from "./kept.ts";

test("a fault keeps the extension's own frames, and no word of the message", () => {
  const message = "secret\n    at secret (chrome-extension://id/secret.js:1:1)";
  const stacks = [
    `TypeError: ${message}\n    at async Frame.call (chrome-extension://id/page.js:1:2)\n    at secret (https://a.test/secret.js:5:6)\n    at chrome-extension://id/page.js:3:4`,
    "Frame.call@moz-extension://a-b/page.js:1:2\nsecret@https://a.test/secret.js:5:6\n@moz-extension://a-b/page.js:3:4",
  ];
  for (const stack of stacks) {
    const fault = faultOf(Object.assign(new TypeError(message), { stack }), "click");
    assert.deepEqual(fault, {
      kind: "TypeError",
      during: "click",
      stack: ["Frame.call (page.js:1:2)", "? (page.js:3:4)"],
    });
  }
});

test("a bug is internal, and is never taken for something expected", () => {
  const [bug, refusal, closed] = [
    new TypeError("x"),
    new Error("Tabs cannot be edited"),
    new Error("No tab with id: 4."),
  ];
  assert.deepEqual(
    [bug, refusal].map((error) => toWire(error).code),
    ["internal", "browser_error"],
  );
  for (const error of [bug, refusal, new Failure("internal", "x")]) assert.throws(() => ignoreUnreachable(error));
  assert.throws(() => ignoreRefusal(bug));
  assert.deepEqual([ignoreUnreachable(closed), ignoreRefusal(refusal)], [undefined, undefined]);
});

test("a success is kept, and a failure is not", async () => {
  let tries = 0;
  const opened = keptUnlessFailed(async () => (++tries === 1 ? Promise.reject(new Error("busy")) : tries));
  await assert.rejects(opened());
  assert.deepEqual([await opened(), await opened()], [2, 2]);
});
