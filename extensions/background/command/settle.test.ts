import assert from "node:assert/strict";
import { test } from "node:test";
import { parseSites } from "../../shared/sites.ts";
import { Deadline } from "../../shared/time.ts";
import { FakeBrowser, type Tick } from "../../testing/fake-browser.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import { settle } from "./settle.ts";

type Script = Record<number, (events: ActionEvents, browser: FakeBrowser) => void>;

/** Whether the page settled, and when. */
async function outcome(ticks: Tick[], script: Script = {}) {
  const browser = new FakeBrowser(ticks);
  const { tab } = browser;
  const events = tab.watch(undefined);
  const frame = await tab.frames.main();
  tab.session.update({ narrowed: parseSites(["a.test"]) });
  for (const [time, step] of Object.entries(script)) browser.at(Number(time), () => step(events, browser));
  return [
    await browser.run(
      settle(tab, events, [frame], { work: new Deadline(1000), navigation: new Deadline(5000), sinceInput: true }),
    ),
    browser.now,
  ];
}

const request = (events: ActionEvents) =>
  events.requestBegan({ id: "1", url: "http://a.test/", kind: "data", isOfMainFrame: true });

test("a quiet page takes one frame", async () => assert.deepEqual(await outcome([]), [true, 16]));

test("each frame with a mutation takes another", async () =>
  assert.deepEqual(await outcome([{ mutated: true }, { mutated: true }]), [true, 48]));

test("a page that never rests, or never answers, uses up the budget", async () => {
  assert.deepEqual(await outcome(Array(100).fill({ mutated: true })), [false, 1000]);
  assert.deepEqual(await outcome(["hangs"]), [false, 1000]);
});

test("a request is waited for, and then the frame that draws its answer", async () =>
  assert.deepEqual(await outcome([], { 5: request, 300: (events) => events.requestEnded("1") }), [true, 320]));

test("work that the page knows of is waited for, and a request of its own is not", async () => {
  assert.deepEqual(await outcome(Array(20).fill({ isPending: true })), [true, 336]);
  assert.deepEqual(await outcome([{ unrelated: ["http://a.test/"] }], { 5: request }), [true, 16]);
});

test("a slow navigation is waited for longer than other work", async () => {
  const script: Script = {
    5: (events) => events.navigationBegan("http://a.test/"),
    4000: (events) => events.navigationCommitted(),
  };
  assert.deepEqual(await outcome([], script), [true, 4000]);
});

test("a stream is not waited for", async () =>
  assert.deepEqual(await outcome([], { 5: request, 50: (events) => events.responseBegan("1", 200, "endless") }), [
    true,
    80,
  ]));

test("a page that is leaving is followed into its next document", async () => {
  const commit = (events: ActionEvents, { tab }: FakeBrowser) => {
    tab.frames.replaced(0);
    events.navigationCommitted();
  };
  assert.deepEqual(await outcome([{ leaving: "page" }], { 400: commit }), [true, 400]);
  assert.deepEqual(await outcome([{ leaving: "page" }]), [false, 1000]);
});

test("a refused navigation is followed until its request is heard of, whatever a frame was refused before", async () => {
  const url = "http://b.test/";
  const script: Script = {
    5: (events) => events.requestBegan({ id: "1", url, kind: "document", isOfMainFrame: false }),
    40: (events) => events.navigationBegan(url),
    90: (events) => events.requestBegan({ id: "2", url, kind: "main document", isOfMainFrame: true }),
  };
  assert.deepEqual(await outcome([{ leaving: "page" }], script), [true, 90]);
});

test("a refused request that never comes is not waited for beyond the action's deadline", async () => {
  const script: Script = {
    5: (events) => events.navigationRequested(),
    4500: (events) => events.navigationBegan("http://b.test/"),
  };
  assert.deepEqual(await outcome([], script), [true, 5000]);
});

test("a refused popup has no request to wait for", async () => {
  const script: Script = {
    5: (events) => events.navigationRequested(),
    40: (events) => events.popupRefused("http://b.test/"),
  };
  assert.deepEqual(await outcome([], script), [true, 40]);
});

test("a download is waited for, although its navigation has failed", async () => {
  const script: Script = {
    5: (events) => events.navigationBegan("http://a.test/file"),
    10: (events) => events.navigationFailed("aborted"),
    100: (events) => events.downloadCreated({ id: 6, url: "http://b.test/other" }, false),
    200: (events) => events.downloadCreated({ id: 7, url: "http://a.test/file" }, true),
  };
  assert.deepEqual(await outcome([{ leaving: "download" }], script), [true, 200]);
});

test("a popup is waited for until it is blocked", async () =>
  assert.deepEqual(
    await outcome([], { 5: (events) => events.popupExpected(), 90: (events) => events.popupBlocked() }),
    [true, 90],
  ));

test("a dialog ends the wait", () =>
  assert.rejects(outcome(["hangs"], { 5: (_, { tab }) => tab.dialogOpened({ type: "alert", message: "Hi" }) }), {
    code: "dialog_open",
  }));
