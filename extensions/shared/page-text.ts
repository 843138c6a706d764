// Running text as a line of a snapshot or a search, whether it comes from a DOM or from a file.

import { Failure, messageOf } from "./failure.ts";
import { ALL_ROLES } from "./role-names.ts";
import { escapeRegExp, oneLine, quote, wholeCharacters, words } from "./text.ts";

const NEVER_PRINTED = words("caption code definition document mark math none strong term time");
const CONTEXT = 150;

/** Whether a reader could take page text for a line of the snapshot's own. */
function couldPassForControl(text: string): boolean {
  const word = /^[a-z]+(?= |$)/.exec(text)?.[0] ?? "";
  const isRole = ALL_ROLES.has(word) && !NEVER_PRINTED.has(word);
  return isRole || /^(clickable|iframe|invisible|canvas|embed|video)\b|^[\s"+~…]|^- |@e\d/.test(text);
}

export function spellText(text: string): string {
  return couldPassForControl(text) ? quote(text) : text.toWellFormed();
}

export function searchPattern(query: string, regex: boolean): RegExp {
  try {
    return new RegExp(regex ? query : escapeRegExp(oneLine(query)), "i");
  } catch (error) {
    throw new Failure("invalid_args", messageOf(error), "fix the expression, or leave regex out");
  }
}

/** The part of a long text around its first match. */
export function aroundMatch(text: string, pattern: RegExp): string {
  if (text.length <= CONTEXT * 3) return text;
  const at = Math.max(0, text.search(pattern));
  const start = wholeCharacters(text, Math.max(0, at - CONTEXT));
  const end = wholeCharacters(text, at + CONTEXT * 2);
  return `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}
