import assert from "node:assert/strict";
import { test } from "node:test";
import { parseSites } from "../../shared/sites.ts";
import { Deadline } from "../../shared/time.ts";
import { FakeBrowser } from "../../testing/fake-browser.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { arrival } from "./arrival.ts";

const URL = "http://a.test/";

type Step = (events: ActionEvents) => void;

/** Whether the navigation ended before the deadline, and when. */
async function outcome(script: Record<number, Step>, url = URL, before?: Step) {
  const browser = new FakeBrowser();
  const { tab } = browser;
  tab.session.update({ narrowed: parseSites(["a.test"]) });
  const events = tab.watch({ accept: false });
  before?.(events);
  events.navigationBegan(url);
  events.requestBegan({ id: "1", url, kind: "main document", isOfMainFrame: true });
  for (const [time, step] of Object.entries(script)) browser.at(Number(time), () => step(events));
  return [await browser.run(arrival(tab, events, new Deadline(5000))), browser.now];
}

const commit = (events: ActionEvents) => events.navigationCommitted();
const abort = (events: ActionEvents) => events.requestEnded("1", "aborted");

test("a commit is an arrival, and silence is not", async () => {
  assert.deepEqual(await outcome({ 40: commit }), [true, 40]);
  assert.deepEqual(await outcome({}), [false, 5000]);
});

test("a state that the old page pushes is no arrival", async () =>
  assert.deepEqual(await outcome({ 10: (events) => events.movedWithinDocument(), 80: commit }), [true, 80]));

test("an error of an earlier navigation does not count while this one is fetched", async () =>
  assert.deepEqual(await outcome({ 10: (events) => events.navigationFailed("refused"), 80: commit }), [true, 80]));

test("a failure names the address and the cause", async () => {
  await assert.rejects(
    outcome({ 10: (events) => events.requestEnded("1", "refused") }),
    /a.test\/ did not load: refused/,
  );
  await assert.rejects(outcome({ 10: (events) => events.responseBegan("1", 204) }), /answered 204/);
});

test("an abort may turn into a download, and otherwise fails", async () => {
  const download = (events: ActionEvents) => events.downloadCreated({ id: 1, url: URL, finalUrl: URL }, true);
  assert.deepEqual(await outcome({ 10: abort, 600: download }), [true, 600]);
  await assert.rejects(outcome({ 10: abort }), { code: "navigation_failed" });
});

test("an error status with no body is an arrival", async () => {
  const empty = (events: ActionEvents) => {
    events.responseBegan("1", 500);
    events.requestEnded("1", "no content");
  };
  assert.deepEqual(await outcome({ 10: empty }), [true, 10]);
});

test("a page that asks to stay, and a preset, end the wait", async () => {
  assert.deepEqual(await outcome({ 10: (events) => events.dialogOpened({ type: "beforeunload", message: "" }) }), [
    true,
    10,
  ]);
  assert.deepEqual(await outcome({ 10: (events) => events.navigationFiltered() }), [true, 10]);
});

test("a site that is not allowed is refused", () =>
  assert.rejects(outcome({}, "http://b.test/"), { code: "domain_blocked" }));

test("a refused frame of the page that is being left does not fail the navigation", async () => {
  const refusedFrame = (events: ActionEvents) =>
    events.requestBegan({ id: "0", url: "http://b.test/", kind: "document", isOfMainFrame: false });
  assert.deepEqual(await outcome({ 40: commit }, URL, refusedFrame), [true, 40]);
});
