import assert from "node:assert/strict";
import { test } from "node:test";
import { forAll, type Random } from "../../testing/random.ts";
import { PlaceLost, Reader } from "./reader.ts";

/** Its source gives the lines in pieces of any size, and now and then loses its place. */
function readerOf(lines: string[], random: Random): Reader {
  let losses = random.below(3);
  return new Reader(async function* () {
    for (let at = 0; at < lines.length; ) {
      const start = at;
      at += random.below(4);
      yield lines.slice(start, at);
      if (random.below(4) === 0 && losses-- > 0) throw new PlaceLost();
    }
  });
}

test("pages of any sizes join to the whole, and end with a line unless it is longer than a page", () =>
  forAll(async (random) => {
    const lines = random.list(10, () => random.text([..."a é漢😀😀"], random.pick([0, 3, 40])));
    const whole = lines.join("\n");
    let reader = readerOf(lines, random);
    for (let read = ""; ; ) {
      // An offset alone must be enough to go on.
      if (random.below(4) === 0) reader = readerOf(lines, random);
      const size = 1 + random.below(random.pick([3, 30, 300]));
      const { text, complete, nextOffset } = await reader.page(read.length, size);
      read += text;
      assert.ok(text.isWellFormed() && (text.length <= size || text === "😀"), `${text} in a page of ${size}`);
      if (complete) return assert.equal(read, whole);
      assert.ok(text && whole.startsWith(read) && nextOffset === read.length, `${read} up to ${nextOffset}`);
      assert.ok(text.endsWith("\n") || !text.includes("\n"), `${text} ends in a line`);
    }
  }));
