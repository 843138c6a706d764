import type { ErrorCode, WireError } from "../protocol.gen.ts";

/** An error with a code from the protocol, its cause, and the next step. */
export class Failure extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Browsers refuse with plain errors and DOM exceptions. The language's own kinds, such as TypeError, are omw's bugs. */
function isBrowsers(error: unknown): boolean {
  return (
    error instanceof DOMException || (error instanceof Error && error.name === "Error" && !(error instanceof Failure))
  );
}

export function toWire(error: unknown): WireError {
  if (error instanceof Failure) return { code: error.code, message: error.message, hint: error.hint };
  if (isBrowsers(error)) return { code: "browser_error", message: messageOf(error) };
  return { code: "internal", message: `a bug in omw: ${messageOf(error)}`, hint: "omw doctor shows where it happened" };
}

/** The codes with which a page, a frame or a tab is out of reach for reasons that are not omw's. */
const UNREACHABLE: ErrorCode[] = [
  "frame_unavailable",
  "frame_missing",
  "restricted_tab",
  "tab_missing",
  "tab_busy",
  "dialog_open",
  "domain_blocked",
  "approval_pending",
  "debugger_unavailable",
  "forbidden",
  "browser_error",
];

/** How the browsers say that a tab, a window, a group or a frame no longer exists. */
const CLOSED =
  /^(no (tab|window|group|frame|last-focused window)|invalid (tab|window|group) id|the tab was closed|the browser is shutting down)/i;

export function isClosed(error: unknown): boolean {
  return isBrowsers(error) && CLOSED.test(messageOf(error));
}

/** For work that may be left undone when its page or tab is out of reach. Anything else is thrown on. */
export function ignoreUnreachable(error: unknown): undefined {
  if (hasCode(error, ...UNREACHABLE) || isClosed(error)) return undefined;
  throw error;
}

/** For a request that the browser may turn down for reasons of its own. A bug of omw's is thrown on. */
export function ignoreRefusal(error: unknown): undefined {
  return isBrowsers(error) ? undefined : ignoreUnreachable(error);
}

/** For a `fetch` of JSON that may find nothing there, run out of time, or get something else. */
export function ignoreFailedFetch(error: unknown): undefined {
  if (error instanceof TypeError || error instanceof DOMException || error instanceof SyntaxError) return undefined;
  throw error;
}

/** Resolves when the work has ended, either way. Its failure is for its own caller to handle. */
export async function ended(work: Promise<unknown>): Promise<void> {
  await Promise.allSettled([work]);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}
