import assert from "node:assert/strict";
import { test } from "node:test";
import { parseStack } from "./stacks.ts";

test("both browsers' stacks give the same calls, without omw's own", () => {
  const chrome = `Error: \n    at apply (<anonymous>:9:1)\n    at HTMLButtonElement.draw [as onclick] (http://a.test:81/app.js?v=1:3:5)
    at http://a.test:81/:10:2\n    at async load (http://a.test:81/app.js:7:1)`;
  const firefox = `apply@<anonymous code>:9:1\ndraw@http://a.test:81/app.js?v=1:3:5\nstart/<@http://a.test:81/:10:2
async*load@http://a.test:81/app.js:7:1\n`;
  for (const stack of [chrome, firefox])
    assert.deepEqual(parseStack(stack), [
      { name: "draw", url: "http://a.test:81/app.js?v=1", line: 3, column: 5 },
      { name: undefined, url: "http://a.test:81/", line: 10, column: 2 },
      { name: "load", url: "http://a.test:81/app.js", line: 7, column: 1 },
    ]);
});
