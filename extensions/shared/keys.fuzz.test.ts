import assert from "node:assert/strict";
import { test } from "node:test";
import { AWKWARD, flood, forAll, unlessRefused } from "../testing/random.ts";
import { MODIFIERS, parseChord } from "./keys.ts";

test("a chord means the same in any case and spacing", () =>
  forAll((random) => {
    const modifiers = random.list(4, () => random.pick(MODIFIERS));
    const key = random.pick([..."a7+-_=\\é😀", "Enter", "PageDown", "F12", "Shift"]);
    const gap = () => random.text([" ", "\t"], 2);
    const cased = (name: string) =>
      name.length > 2 ? random.pick([name, name.toLowerCase(), name.toUpperCase()]) : name;
    const chord = parseChord([...modifiers, key].map((name) => gap() + cased(name) + gap()).join("+"));
    assert.deepEqual([chord.modifiers, chord.key.key], [[...new Set(modifiers)], key]);
  }));

test("any text is refused, or is a chord that can be written again", () =>
  forAll((random) => {
    const typed = random.text([...AWKWARD, "+", "+", "ctrl+", "Shift", "mod", "tab", "-", "__proto__"], 5);
    const chord = unlessRefused("invalid_args", () => parseChord(typed));
    if (!chord?.key.key.trim()) return;
    const again = parseChord([...chord.modifiers, chord.key.key].join("+"));
    assert.deepEqual([again.modifiers, again.key.key], [chord.modifiers, chord.key.key]);
  }));

test("a huge chord is refused", () => {
  for (const piece of [" ", "+", "+ ", "a+", "Alt+", '"', "["])
    assert.throws(() => parseChord(`a${flood(piece)}no`), { code: "invalid_args" }, piece);
});
