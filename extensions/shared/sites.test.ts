import assert from "node:assert/strict";
import { test } from "node:test";
import { allows, intersect, parseSite, parseSites, spellSite } from "./sites.ts";

test("an entry means its host, however it was typed", () => {
  const entries = {
    " Example.COM\r": "example.com",
    "https://user@example.com:8443/a?b": "example.com",
    "*.Example.com.": "*.example.com",
    "https://*.example.com/": "*.example.com",
    "bücher.example": "xn--bcher-kva.example",
    "[::1]:80": "[::1]",
  };
  for (const [typed, wanted] of Object.entries(entries)) assert.equal(spellSite(parseSite(typed)), wanted);
  for (const typed of ["*", "a b", "ex*mple.com", "http://"])
    assert.throws(() => parseSite(typed), /is not a site/, typed);
});

test("look-alikes are not allowed", () => {
  const sites = parseSites(["shop.test", "*.bank.test"]);
  for (const url of ["http://shop.test:81/", "https://bank.test/", "https://a.b.bank.test./", "about:blank"])
    assert.ok(allows(sites, url), url);
  for (const url of [
    "http://a.shop.test/",
    "http://shop.test@evil.test/",
    "http://evilbank.test/",
    "http://shop.test.evil.test/",
    "blob:http://evil.test/1",
  ]) {
    assert.ok(!allows(sites, url), url);
  }
});

test("narrowing never widens", () => {
  const narrowed = (a: string[], b: string[]) => intersect(parseSites(a), parseSites(b))?.map(spellSite);
  assert.deepEqual(narrowed(["*.a.test"], ["x.a.test", "b.test"]), ["x.a.test"]);
  assert.deepEqual(narrowed(["a.test"], ["*.a.test"]), ["a.test"]);
  assert.deepEqual(narrowed(["a.test"], ["b.test"]), []);
  assert.equal(narrowed([], [" "]), undefined);
});
