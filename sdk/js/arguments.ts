import { resolve } from "node:path";
import { catalog, type Signature } from "./catalog.gen.js";
import { unsent } from "./error.js";

export type Fields = Record<string, unknown>;

/** False for a list, and for a URL or anything else that stands for one value. */
export function isFields(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Merges what a method was given: positional values, then objects of named ones. */
export function nameArguments({ method, positional = [], objects = [] }: Signature, values: unknown[]): Fields {
  const named: Fields = {};
  let objectSeen = false;
  for (const [index, value] of values.entries()) {
    if (value === undefined || value === null) continue;
    const name = objectSeen ? undefined : positional[index];
    if (isFields(value) && !(name && index > 0 && objects.includes(name))) {
      objectSeen = true;
      for (const [key, item] of Object.entries(value)) if (item !== undefined) named[key] = item;
    } else if (name) {
      named[name] = value;
    } else {
      const usage = `${method}(${[...positional, "options"].join(", ")})`;
      throw unsent("invalid_args", `${method}: argument ${index + 1} must be an object`, `call ${usage}`);
    }
  }
  return named;
}

/** A mistyped option must not pass unseen: it may be the one that limits the session. */
export function checkOptions(options: unknown, valid: string[]): void {
  const hint = `the options are ${valid.join(", ")}`;
  if (!isFields(options)) throw unsent("invalid_request", "options must be an object", hint);
  const unknown = Object.keys(options).find((name) => !valid.includes(name));
  if (unknown !== undefined) throw unsent("invalid_request", `unknown option ${JSON.stringify(unknown)}`, hint);
}

/** The files that a call uploads, and those that it saves. */
export type Paths = Record<"read" | "written", string[]>;

/** Copies args with absolute paths, since the daemon has another working directory. Whatever is wrong is left to it. */
export function resolvePaths(action: unknown, args: unknown, found: Paths = { read: [], written: [] }): unknown {
  if (!isFields(args)) return args;
  const name = String(action).trim().toLowerCase();
  const absolute = (path: unknown, kind: string[]) => {
    if (!path || typeof path !== "string") return path;
    kind.push(resolve(path));
    return resolve(path);
  };
  const copy = { ...args };
  for (const field of catalog.get(name)?.paths ?? []) {
    const value = args[field];
    copy[field] = Array.isArray(value)
      ? value.map((path: unknown) => absolute(path, found.read))
      : absolute(value, found.written);
  }
  if (name === "batch" && Array.isArray(args.steps)) {
    copy.steps = args.steps.map((step: unknown) =>
      isFields(step) ? { ...step, args: resolvePaths(step.action, step.args, found) } : step,
    );
  }
  return copy;
}

/** JSON.stringify, refusing what it would drop or turn into null, which the daemon reads as absent. */
export function encode(request: Fields): string {
  return JSON.stringify(request, (key, value: unknown) => {
    const type = typeof value;
    if (type === "number" && !Number.isFinite(value)) throw unsent("invalid_args", `${key} must not be ${value}`);
    if (["function", "symbol", "bigint"].includes(type)) throw unsent("invalid_args", `${key} must not be a ${type}`);
    return value;
  });
}
