#!/usr/bin/env node
// Runs the binary that npm installed for this platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const binaries = `oh-my-webbridge-${process.platform}-${process.arch}`;

/** @param {string} reason @returns {never} */
function fail(reason) {
  console.error(`omw: ${reason}`);
  process.exit(1);
}

/** @returns {string} */
function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(`${binaries}/${process.platform === "win32" ? "omw.exe" : "omw"}`);
  } catch {
    return fail(`the package ${binaries} is missing; install omw with its optional dependencies, on a platform that it has a binary for`);
  }
}

const omw = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// A harness ends its MCP server with a signal to this process alone.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => omw.kill(signal));
omw.on("error", ({ message }) => fail(message));
omw.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
