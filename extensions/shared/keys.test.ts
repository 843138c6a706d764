import assert from "node:assert/strict";
import { test } from "node:test";
import { editCommand, keyTyping, parseChord } from "./keys.ts";

test("chords parse as people write them", () => {
  const chords = {
    "Control+A": ["Control", "a"],
    " ctrl + shift + TAB ": ["Control", "Shift", "Tab"],
    "cmd++": ["Meta", "+"],
    "+": ["+"],
    " ": [" "],
    A: ["A"],
    "page down": ["PageDown"],
    f12: ["F12"],
    é: ["é"],
  };
  for (const [typed, wanted] of Object.entries(chords)) {
    const { modifiers, key } = parseChord(typed);
    assert.deepEqual([...modifiers, key.key], wanted, typed);
  }
});

test("what is no chord is refused", () => {
  for (const typed of ["hello", "a+b", "Control+", "constructor", ""])
    assert.throws(() => parseChord(typed), { code: "invalid_args" }, typed);
});

test("punctuation has the key code of its key, not of its character", () => {
  assert.deepEqual(keyTyping("."), { key: ".", code: "Period", keyCode: 190 });
  assert.deepEqual(keyTyping("%"), { key: "%", code: "Digit5", keyCode: 53, shifted: true });
});

test("every way to reach the clipboard is recognised", () => {
  const commands = {
    "Control+V": "paste",
    "Meta+Shift+V": "paste",
    "Shift+Insert": "paste",
    "Control+Insert": "copy",
    "Shift+Delete": "cut",
    v: undefined,
  };
  for (const [typed, wanted] of Object.entries(commands)) {
    const { modifiers, key } = parseChord(typed);
    assert.equal(editCommand(key, modifiers), wanted, typed);
  }
});
