import assert from "node:assert/strict";
import { test } from "node:test";
import { flood, forAll } from "../testing/random.ts";
import { globMatcher } from "./urls.ts";

test("a star matches anything, and the rest matches itself", () =>
  forAll((random) => {
    const [glob, url] = [random.text([..."ab/**"], 6), random.text([..."ab/"], 6)];
    assert.equal(globMatcher(glob)(url), new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(url), `${glob} ${url}`);
  }));

test("a huge address is matched against many stars", () => {
  assert.ok(!globMatcher("*/*/*/*/done")(flood("/")));
  assert.ok(globMatcher(flood("a*"))(flood("a")));
});
