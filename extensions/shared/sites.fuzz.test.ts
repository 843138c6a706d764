import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { flood, forAll, type Random, unlessRefused } from "../testing/random.ts";
import { allows, intersect, parseSite, parseSites, spellSite } from "./sites.ts";
import verdicts from "./testdata/sites.json";

const PIECES = [
  ..."aB019....:://\\@?#*-_%[], \t\u0001\u0085\ufeff",
  ...["*.", "http://", "com", "0x", "255", "256", "1.2.3", "65536", "4294967296", "%41", "%2e", "[::1]", "[::", "é"],
];

const parse = (typed: string) => unlessRefused("invalid_request", () => parseSite(typed));

test("the entries that the CLI is tested with have the same verdicts here", () => {
  for (const [typed, isSite] of Object.entries(verdicts)) assert.equal(Boolean(parse(typed)), isSite, typed);
});

test("any entry is refused, or is spelled as it parses and allows its own host", async () => {
  const found = new Map<string, boolean>();
  await forAll((random) => {
    const typed = random.text(PIECES, 6);
    const site = parse(typed);
    if (found.size < 300_000) found.set(typed, Boolean(site));
    if (!site) return;
    assert.deepEqual(parseSite(spellSite(site)), site);
    assert.ok(allows([site], `https://${site.host}/`) && !allows([site], "https://other.test/"), typed);
  });
  // `make fuzz` hands these to the CLI's test.
  if (process.env.OMW_FUZZ_SITES) writeFileSync(process.env.OMW_FUZZ_SITES, JSON.stringify(Object.fromEntries(found)));
});

test("two lists together allow just what both allow", () =>
  forAll((random: Random) => {
    const host = () => `${random.text(["a.", "b.", "a"], 3)}test`;
    const sites = () => parseSites(random.list(3, () => random.pick(["", "*."]) + host()));
    const [a, b, url] = [sites(), sites(), `https://${host()}/`];
    assert.equal(allows(intersect(a, b), url), allows(a, url) && allows(b, url));
  }));

test("a huge entry is refused", () => {
  const letters = String.fromCharCode(...Array.from({ length: 20_000 }, (_, index) => 0x4e00 + index));
  for (const piece of [" ", '"', "[", "a", "a.", "*", ":", "@", "%41", letters])
    assert.ok(!parse(`a${flood(piece)}!`), piece.slice(0, 3));
});
