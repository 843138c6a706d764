import assert from "node:assert/strict";
import { test } from "node:test";
import { addressMatcher, destination, globMatcher } from "./urls.ts";

test("a bare host gets a scheme", () => {
  const addresses = {
    " Example.COM\r\n": "https://example.com/",
    "example.com:8443/a b": "https://example.com:8443/a%20b",
    "localhost:3000": "http://localhost:3000/",
    "127.0.0.1/x": "http://127.0.0.1/x",
    "HTTP://example.com": "http://example.com/",
    "About:Blank": "about:blank",
  };
  for (const [typed, wanted] of Object.entries(addresses)) assert.equal(destination(typed), wanted);
});

test("other schemes, paths and prose are refused", () => {
  for (const typed of [
    "javascript:alert(1)",
    "file:///etc/passwd",
    "data:text/html,x",
    "chrome://settings",
    "/cart",
    "two words",
  ]) {
    assert.throws(() => destination(typed), { code: "invalid_args" }, typed);
  }
});

test("a tab matches by host or by whole address", () => {
  assert.ok(addressMatcher("Example.com")("http://example.com:81/a?b"));
  assert.ok(addressMatcher("https://example.com/a")("https://example.com/a#top"));
  assert.ok(!addressMatcher("https://example.com/a")("https://example.com/a?b"));
  assert.ok(!addressMatcher("example.com")("https://example.com.evil.test/"));
});

test("only the star is special in a pattern", () => {
  assert.ok(globMatcher("**/done?id=*")("https://shop.test/a/done?id=7"));
  assert.ok(!globMatcher("*/a.b")("https://shop.test/aXb"));
});
