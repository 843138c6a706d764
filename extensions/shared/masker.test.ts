import assert from "node:assert/strict";
import { test } from "node:test";
import { Masker } from "./masker.ts";

test("a secret is masked as text, as JSON and in an address", () => {
  const masker = new Masker();
  masker.learn("field", 'p@ss "1"');
  assert.equal(masker.mask('p@ss "1" p@ss \\"1\\" ?pw=p%40ss+%221%22 /p%40ss%20%221%22'), "••• ••• ?pw=••• /•••");
});

test("a secret is masked with its marks escaped and its spaces collapsed", () => {
  const masker = new Masker();
  masker.learn("field", "a*b|c/d  e1 ");
  assert.equal(masker.mask("a\\*b\\|c/d e1, a*b|c\\/d  e1 ."), "•••, •••.");
});

test("a plain word is not masked throughout a page", () => {
  const masker = new Masker();
  masker.learn("field", "password");
  assert.equal(masker.mask("Forgot your password?"), "Forgot your password?");
  assert.ok(masker.knows("password"));
});

test("a plain word is masked as a parameter's whole value", () => {
  const masker = new Masker();
  masker.learn("field", "winter");
  assert.equal(masker.mask("/in?p=winter&q=winters winter"), "/in?p=•••&q=winters winter");
});

test("a corrected secret is masked whole, however its address is escaped", () => {
  const masker = new Masker();
  masker.learn(1, "Hunter2!");
  masker.learn(2, "Hunter2!$ é&");
  assert.equal(masker.mask("?p=Hunter2%21$+%c3%a9%26 Hunter2!$ é&amp;"), "?p=••• •••");
});
