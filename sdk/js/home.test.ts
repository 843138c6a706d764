import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";
import { findHome, readToken } from "./home.js";

test("the configuration directory is where the CLI has it", () => {
  const env = { HOME: "/h", XDG_CONFIG_HOME: "/x", AppData: "/a", OMW_HOME: "" };
  assert.equal(findHome({ ...env, OMW_HOME: "here" }, "linux"), resolve("here"));
  assert.equal(findHome(env, "linux"), "/x/oh-my-webbridge");
  assert.equal(findHome({ ...env, XDG_CONFIG_HOME: "" }, "linux"), "/h/.config/oh-my-webbridge");
  assert.equal(findHome(env, "darwin"), "/h/Library/Application Support/oh-my-webbridge");
  assert.equal(findHome(env, "win32"), "/a/oh-my-webbridge");
  assert.throws(() => findHome({ ...env, XDG_CONFIG_HOME: "x" }, "linux"), { code: "bad_config" });
  assert.throws(() => findHome({}, "darwin"), { code: "bad_config", hint: "set OMW_HOME" });
});

test("an edited config.json is read, and a damaged one is never quoted", async (t) => {
  const home = mkdtempSync(join(tmpdir(), "omw"));
  t.after(() => rmSync(home, { recursive: true }));
  const token = "aB".repeat(32);
  await assert.rejects(readToken(home), { code: "not_running" });
  writeFileSync(join(home, "config.json"), `\uFEFF{\r\n"token": " ${token} ", "later": 1}\r\n`);
  assert.equal(await readToken(home), token);
  const commented = `\uFEFF{"url": "http://a", // mine\n"token": "${token}", /* old */}`;
  writeFileSync(join(home, "config.json"), Buffer.from(commented, "utf16le").swap16());
  assert.equal(await readToken(home), token);
  for (const text of ["", "null", `{"token": ${token}}`, `{"token": "${token}0"}`]) {
    writeFileSync(join(home, "config.json"), text);
    await assert.rejects(readToken(home), (error) => /damaged/.test(inspect(error)) && !/aBaB/.test(inspect(error)));
  }
});
