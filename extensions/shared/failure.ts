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

export function toWire(error: unknown): WireError {
  return error instanceof Failure
    ? { code: error.code, message: error.message, hint: error.hint }
    : { code: "browser_error", message: messageOf(error) };
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}
