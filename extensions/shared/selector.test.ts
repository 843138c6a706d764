import assert from "node:assert/strict";
import { test } from "node:test";
import { parseSelector, splitCss } from "./selector.ts";

test("each form parses, however it is spaced or cased", () => {
  const forms = {
    " @E7 ": { kind: "ref", number: 7 },
    "a[href='x=y']": { kind: "css", source: "a[href='x=y']" },
    "CSS= .row > b": { kind: "css", source: ".row > b" },
    "//a": { kind: "xpath", source: "//a" },
    "Text = Sign in\r\n": { kind: "text", wording: { text: "Sign in", exact: false } },
    'label="Say \\"hi\\""': { kind: "label", wording: { text: 'Say "hi"', exact: true } },
    'text="a" or "b"': { kind: "text", wording: { text: '"a" or "b"', exact: false } },
    "role=Button[ name = 'a]b' ][checked]": { kind: "role", role: "button", filters: { name: "a]b", checked: "true" } },
  };
  for (const [typed, query] of Object.entries(forms)) assert.deepEqual(parseSelector(typed).query, query, typed);
});

test("nth is taken off the end only", () => {
  assert.equal(parseSelector("li >> nth=-2").nth, -2);
  assert.equal(parseSelector('text=">>nth=1"').nth, undefined);
});

test("a malformed selector names its fault", () => {
  const faults = {
    "": /empty/,
    "text=": /empty/,
    "@7": /a ref is/,
    "name=q": /name= is not/,
    "role=link[nam=x]": /not a filter/,
  };
  for (const [typed, message] of Object.entries(faults)) {
    assert.throws(() => parseSelector(typed), { code: "invalid_args", message }, typed);
  }
});

test("CSS is split outside strings, brackets and escapes", () => {
  assert.deepEqual(splitCss('a:is(b, c),[x=","],#\\,', ","), ["a:is(b, c)", ",", '[x=","]', ",", "#\\,"]);
  assert.deepEqual(splitCss("#\\31 0 b", " "), ["#\\31 0", " ", "b"]);
});

test("a row narrows a selector, unless it is inside a string", () => {
  const { query, row, nth } = parseSelector(`role=checkbox >> ROW = "Ada's >>nth=3" >>nth=1`);
  assert.deepEqual([query.kind, row, nth], ["role", { text: "Ada's >>nth=3", exact: true }, 1]);
  assert.deepEqual(parseSelector("text=Don't >>row=Ada's list").row, { text: "Ada's list", exact: false });
  assert.equal(parseSelector('text="a >>row=b"').row, undefined);
  assert.throws(() => parseSelector("a >>row="), /needs the text/);
});
