// Errors that nothing expected, on their way to the log that `omw doctor` shows.

import type { Fault } from "../protocol.gen.ts";
import { Failure, isClosed } from "./failure.ts";
import { Signal } from "./signal.ts";

const FRAME =
  /(?:at (?:async |new )?([\w$.<>]+)[^(\n]* \(|([\w$.<>/*]*)@|at (?:async )?)(?:chrome|moz)-extension:\/\/[\w-]+\/([\w.-]+:\d+:\d+)/g;
const MOST_FRAMES = 8;

export const faultLogged = new Signal<Fault>();

/** A message can quote the page, so it is left out. Only the browser's own errors have no stack, and keep their first words. */
export function faultOf(error: unknown, during?: string): Fault {
  const { name = "a value that is no error", message = "", stack = "" } = error instanceof Error ? error : {};
  const frames = [...stack.replace(message, "").matchAll(FRAME)].slice(0, MOST_FRAMES);
  const opening = frames.length ? "" : (/^[A-Za-z ]{1,60}/.exec(message)?.[0].trim() ?? "");
  return {
    kind: opening ? `${name}: ${opening}` : name,
    during,
    stack: frames.map(([, inChrome, inFirefox, place]) => `${inChrome || inFirefox || "?"} (${place})`),
  };
}

/** Logs an error, unless it is one of omw's own answers or says only that a tab has closed. */
export function logFault(error: unknown, during?: string): undefined {
  if (!(error instanceof Failure) && !isClosed(error)) faultLogged.emit(faultOf(error, during));
  return undefined;
}
