import assert from "node:assert/strict";
import { test } from "node:test";
import { Slots } from "./slots.ts";

test("a freed slot goes to the first who still waits, not to a newcomer", async () => {
  const slots = new Slots(1);
  const served: string[] = [];
  const leaving = new AbortController();
  const wait = (name: string, signal = new AbortController().signal) =>
    slots.take(signal).then(() => served.push(name));
  await wait("holder");
  const [gone, second, third] = [wait("gone", leaving.signal), wait("second"), wait("third")];
  leaving.abort(new Error("deadline"));
  await assert.rejects(gone, /deadline/);

  slots.free();
  assert.equal(slots.tryTake(), false);
  await second;
  slots.free();
  await third;
  assert.deepEqual(served, ["holder", "second", "third"]);
  slots.free();
  assert.equal(slots.tryTake(), true);
});
