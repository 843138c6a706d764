// The module's entry point. index.ts declares what it exports.

import { resolve } from "node:path";
import { checkOptions, encode, nameArguments, type Paths, resolvePaths } from "./arguments.js";
import { catalog } from "./catalog.gen.js";
import { findAddress, findHome, givenToken, readToken } from "./home.js";
import type * as Public from "./index.js";
import { commandRemotely } from "./remote.js";
import { command, unlessRefused } from "./transport.js";

export { OmwError } from "./error.js";

export const connect: typeof Public.connect = (name, settings = {}) => {
  checkOptions(settings, ["browser", "allow", "timeoutMs", "home", "address"]);
  const { browser, allow, home, address } = settings;

  async function call(action: string, args?: unknown, options: Public.CallOptions = {}): Promise<unknown> {
    checkOptions(options, ["timeoutMs", "signal"]);
    const { timeoutMs = settings.timeoutMs, signal } = options;
    const paths: Paths = { read: [], written: [] };
    const request = { session: name, action, args: resolvePaths(action, args, paths), timeoutMs, browser, allow };
    const [body, given, dir] = [
      encode(request),
      givenToken(process.env),
      home || findHome(process.env, process.platform),
    ];
    const token = given || (await readToken(dir));
    const line = { address: address ?? findAddress(process.env), token, isRemote: Boolean(given), signal };
    const reply = given ? commandRemotely(line, request, paths, resolve(dir, "artifacts")) : command(line, body);
    return unlessRefused(await reply).result;
  }

  const methods: Record<string, (...values: unknown[]) => Promise<unknown>> = {};
  for (const [action, signature] of catalog) {
    methods[signature.method] = async (...values) => {
      const { timeoutMs, signal, ...args } = nameArguments(signature, values);
      return call(action, args, { timeoutMs, signal } as Public.CallOptions);
    };
  }
  return { ...methods, name, call, close: methods.closeSession } as Public.Session;
};
