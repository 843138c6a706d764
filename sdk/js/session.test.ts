import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import type { Fields } from "./arguments.js";
import { MAX_REQUEST_BYTES, NAME } from "./catalog.gen.js";
import type { ConnectOptions } from "./index.js";
import { connect, OmwError } from "./session.js";

const TOKEN = "ab".repeat(32);

function proof(token: string, nonce: string): string {
  return JSON.stringify({ name: NAME, proof: createHmac("sha256", token).update(`omw-daemon:${nonce}`).digest("hex") });
}

interface Behaviour {
  prove?: (response: ServerResponse, nonce: string) => void;
  answer?: (response: ServerResponse) => void;
  options?: ConnectOptions;
}

/** Starts a stand-in for the daemon, which records every request that carries a token. */
async function listen(t: TestContext, behaviour: Behaviour = {}) {
  const {
    prove = (response, nonce) => response.end(proof(TOKEN, nonce)),
    answer = (response) => response.end('{"result":{"done":true}}'),
  } = behaviour;
  const commands: Fields[] = [];
  const challenged = new Set<unknown>();
  const server = createServer(async (request, response) => {
    if (!request.headers.authorization) {
      challenged.add(request.socket);
      return prove(response, request.url?.replace("/ping?nonce=", "") ?? "");
    }
    assert.ok(challenged.has(request.socket), "the token came on a connection that had no challenge");
    assert.equal(request.headers.authorization, `Bearer ${TOKEN}`);
    commands.push((await json(request)) as Fields);
    answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const home = mkdtempSync(join(tmpdir(), "omw"));
  writeFileSync(join(home, "config.json"), JSON.stringify({ token: TOKEN }));
  t.after(() => {
    server.close();
    rmSync(home, { recursive: true });
  });
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { session: connect("a", { home, address, ...behaviour.options }), commands, server };
}

test("the token goes only to a listener that knows it", async (t) => {
  const impostors: Behaviour["prove"][] = [
    (response, nonce) => response.end(proof("another token", nonce)),
    (response) => response.end(proof(TOKEN, "an earlier nonce")),
    (response) => response.end(JSON.stringify({ name: NAME })),
    (response) => response.end("<html>"),
    (response) => response.end("null"),
    (response) => response.write(" ".repeat(1 << 20)),
    (response) => response.destroy(),
  ];
  for (const prove of impostors) {
    const { session, commands } = await listen(t, { prove });
    await assert.rejects(session.listTabs(), { code: "mismatch", dispatched: false });
    assert.deepEqual(commands, []);
  }
});

test("a forwarded port with nothing behind it is no stranger", async (t) => {
  process.env.OMW_TOKEN = TOKEN;
  t.after(() => delete process.env.OMW_TOKEN);
  const { session } = await listen(t, { prove: (response) => response.destroy() });
  await assert.rejects(session.listTabs(), { code: "not_running", dispatched: false });
});

test("a proof holds for its own connection only", async (t) => {
  const { session, commands } = await listen(t, {
    prove: (response, nonce) => response.setHeader("Connection", "close").end(proof(TOKEN, nonce)),
  });
  await assert.rejects(session.listTabs(), { code: "command_not_sent", dispatched: false });
  assert.deepEqual(commands, []);
});

test("a lost or broken reply is not a success, and is not resent", async (t) => {
  const faults: Behaviour["answer"][] = [
    (response) => response.destroy(),
    (response) => response.write('{"result":', () => response.destroy()),
    (response) => response.end("{}"),
  ];
  for (const answer of faults) {
    const { session, commands } = await listen(t, { answer });
    await assert.rejects(session.click("#pay"), { code: "outcome_unknown" });
    assert.equal(commands.length, 1);
  }
});

test("an abort hangs up, and says whether the command had left", async (t) => {
  const controller = new AbortController();
  const { signal } = controller;
  let hungUp: Promise<unknown> | undefined;
  const { session, commands } = await listen(t, {
    answer: (response) => {
      hungUp = once(response, "close");
      controller.abort("enough");
    },
  });
  const aborted = { name: "AbortError", cause: "enough" };
  await assert.rejects(session.click("#pay", { signal }), { ...aborted, code: "outcome_unknown" });
  await hungUp;
  await assert.rejects(session.call("click", {}, { signal }), { ...aborted, code: "command_not_sent" });
  assert.equal(commands.length, 1);
});

test("an error carries all that the daemon said", async (t) => {
  const error = { code: "stale_ref", message: "gone", hint: "look again", dispatched: false, step: 2, results: [{}] };
  const { session, server } = await listen(t, {
    answer: (response) => response.writeHead(409).end(JSON.stringify({ error })),
  });
  await assert.rejects(session.click("@e1"), error);
  await assert.rejects(session.click("@e1"), OmwError);
  await once(server.close(), "close");
  await assert.rejects(session.click("@e1"), { code: "not_running", hint: "run omw start" });
});

test("a method takes positional arguments or an object", async (t) => {
  const options = { browser: "firefox", allow: ["a.test"], timeoutMs: 9 };
  const { session, commands } = await listen(t, { options });
  const sent = async (result: Promise<unknown>, action: string, args: Fields, timeoutMs = 9) => {
    assert.deepEqual(await result, { done: true });
    assert.deepEqual(commands.pop(), { session: "a", action, args, ...options, timeoutMs });
  };
  const fill = { selector: "#é", value: "", submit: true };
  await sent(session.fill("#é", "", { submit: true, timeoutMs: 5 }), "fill", fill, 5);
  await sent(session.fill(fill, { timeoutMs: 5 }), "fill", fill, 5);
  await sent(session.call("fill", fill, { timeoutMs: 5 }), "fill", fill, 5);
  await sent(session.snapshot({ interactive: true }), "snapshot", { interactive: true });
  await sent(session.get("title", { tabId: 3 }), "get", { property: "title", tabId: 3 });
  await sent(session.selectOption("#s", ["a", "b"]), "select_option", { selector: "#s", value: ["a", "b"] });
  const cdp = { method: "Runtime.evaluate", params: { timeoutMs: 1 } };
  await sent(session.cdp(cdp.method, cdp.params, { timeoutMs: 5 }), "cdp", cdp, 5);
  await sent(session.cdp(cdp, { timeoutMs: 5 }), "cdp", cdp, 5);
  await sent(session.close(), "close_session", {});

  await sent(session.upload("#f", ["a", "/b"]), "upload", { selector: "#f", files: [resolve("a"), "/b"] });
  const steps = (path: string) => [{ action: " Screenshot", args: { path } }, { action: "snapshot" }];
  const relative = steps("a.png");
  await sent(session.batch(relative), "batch", { steps: steps(resolve("a.png")) });
  assert.deepEqual(relative, steps("a.png"));
});

test("what cannot be sent as it was meant is refused", async (t) => {
  const { session, commands } = await listen(t);
  // @ts-expect-error: options are an object.
  assert.throws(() => connect("a", "firefox"), { code: "invalid_request" });
  // @ts-expect-error: a mistyped option.
  assert.throws(() => connect("a", { allowed: ["a.test"] }), { message: 'unknown option "allowed"' });
  // @ts-expect-error: one value too many.
  await assert.rejects(session.click("#a", "right"), { code: "invalid_args", hint: "call click(selector, options)" });
  // @ts-expect-error: code is text.
  await assert.rejects(session.evaluate(Date.now), { message: "code must not be a function" });
  await assert.rejects(session.scroll("down", Number.NaN), { message: "amount must not be NaN" });
  await assert.rejects(session.fill("#a", "é".repeat(MAX_REQUEST_BYTES / 2)), { code: "request_too_large" });
  assert.deepEqual(commands, []);
});
