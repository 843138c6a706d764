import assert from "node:assert/strict";
import { test } from "node:test";
import { AWKWARD, flood, forAll, unlessRefused } from "../testing/random.ts";
import { parseSelector, splitCss } from "./selector.ts";
import { quote } from "./text.ts";

const PIECES = [...AWKWARD, ">>", ">>row=", " >> nth=1", "text=", "role=a", "[name=", "css=", "@e1", "//", "\\u0041"];

test("any quoted text parses back, in every place that takes text", () =>
  forAll((random) => {
    const [text, rowText] = [random.text(PIECES, 8), random.text(PIECES, 8)];
    const [body, query] = random.pick([
      [`text=${quote(text)}`, { kind: "text", wording: { text, exact: true } }],
      [`testid = ${quote(text)}`, { kind: "testid", wording: { text, exact: true } }],
      [`role=a[ name=${quote(text)} ][level = 2 ]`, { kind: "role", role: "a", filters: { name: text, level: "2" } }],
      [`a[b=${quote(text)}]`, { kind: "css", source: `a[b=${quote(text)}]` }],
    ]);
    const row = random.pick([undefined, { text: rowText, exact: true }]);
    const nth = random.pick([undefined, 0, -1, 12]);
    const source = `${body}${row ? ` >>row=${quote(rowText)}` : ""}${nth === undefined ? "" : ` >>nth=${nth}`}`;
    assert.deepEqual(parseSelector(source), { source, query, row, nth });
  }));

test("any text is a selector or is refused, and splitting it loses nothing", () =>
  forAll((random) => {
    const typed = random.text(PIECES, 12);
    const parse = (text: string) => unlessRefused("invalid_args", () => parseSelector(text));
    assert.deepEqual(parse(` ${typed}\r\n`), parse(typed));
    assert.equal(splitCss(typed, ", ").join(""), typed);
  }));

test("a huge selector is parsed or refused", () => {
  const floods = {
    "": [" ", '"', "[", "(", ">> ", '="'],
    'text="': [" ", '\\"', "a"],
    "role=a": [" ", "[level]"],
    "role=a[name=": [" ", "'", "a "],
    "a>>": [" "],
    "a>>row=": [" ", '"'],
  };
  for (const [start, pieces] of Object.entries(floods)) {
    for (const piece of pieces) {
      const typed = `${start}${flood(piece)}!`;
      const parsed = unlessRefused("invalid_args", () => parseSelector(typed));
      assert.ok(!parsed || parsed.source === typed.trim(), start + piece);
    }
  }
  const unclosed = `"${flood('\\"')}`;
  assert.ok(splitCss(unclosed, ",")[0] === unclosed);
});
