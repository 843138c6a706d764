import assert from "node:assert/strict";
import { test } from "node:test";
import { catalog } from "../protocol.gen.ts";
import english from "../static/_locales/en/messages.json";
import chinese from "../static/_locales/zh_CN/messages.json";

test("both languages have the same messages, with the same placeholders", () => {
  const shape = (messages: object) =>
    Object.entries(messages).map(([name, { message }]) => [name, message.match(/\$\d/g)?.sort()]);
  assert.deepEqual(shape(chinese), shape(english));
});

test("every action's verb has a message", () => {
  for (const { verb } of Object.values(catalog)) assert.ok(!verb || `verb_${verb}` in english, verb);
});
