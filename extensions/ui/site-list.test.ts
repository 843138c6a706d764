import assert from "node:assert/strict";
import { test } from "node:test";
import { splitSites } from "./site-list.ts";

test("a list is read as its writer meant it", () => {
  for (const [typed, entries] of [
    ["https://maps.test/place/@51.5,-0.12,14z", ["https://maps.test/place/@51.5,-0.12,14z"]],
    ["1. localhost 2. example.com", ["localhost", "example.com"]],
    ["a.com and b.com", ["a.com", "b.com"]],
    ["a.com, b.com, or c.com.", ["a.com", "b.com", "c.com."]],
    ["- a.com\r\n* *.b.com\r\n\r\n", ["a.com", "*.b.com"]],
    ['"a.com","b.com"', ["a.com", "b.com"]],
    ["https://a.com/x,https://b.com/", ["https://a.com/x", "https://b.com/"]],
    ["wiki, jira\nbuild:8080 10.0.0.1、[::1]", ["wiki", "jira", "build:8080", "10.0.0.1", "[::1]"]],
  ])
    assert.deepEqual(splitSites(typed), { entries }, typed);
});

test("what may or may not be a site is named", () => {
  for (const [typed, unclear] of [
    ["only a.com", "only"],
    ["localhost 8080", "8080"],
    ["51.5", "51.5"],
    ["a.com/x,b.com", "a.com/x,b.com"],
  ])
    assert.deepEqual(splitSites(typed), { unclear });
});
