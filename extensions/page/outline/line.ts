import { quote, words } from "../../shared/text.ts";
import { ALL_ROLES } from "../semantics/roles.ts";
import { masker } from "../semantics/secrets.ts";
import type { Refs } from "./refs.ts";

/** One line of a snapshot. It gets its ref only when it is shown, which keeps ref numbers small. */
export interface Line {
  depth: number;
  /** The element that the line describes, or the block that holds its text. */
  readonly owner: Element;
  /** Empty for running text. */
  readonly role: string;
  /** The name, or the text. */
  readonly name: string;
  /** The accessible name, where `name` is borrowed from the content instead. */
  readonly ownName?: string;
  readonly states: string;
  readonly actionable: boolean;
  /** The row or list item that the line heads or is part of. */
  group?: Element;
}

export function textLine(owner: Element, depth: number, text: string): Line {
  return { depth, owner, role: "", name: text, states: "", actionable: false };
}

const NEVER_PRINTED = words("caption code definition document mark math none strong term time");

/** Whether a reader could take page text for a line of the snapshot's own. */
function couldPassForControl(text: string): boolean {
  const word = /^[a-z]+(?= |$)/.exec(text)?.[0] ?? "";
  return (ALL_ROLES.has(word) && !NEVER_PRINTED.has(word)) || /^(clickable|iframe)\b|^[\s"+~…]|^- |@e\d/.test(text);
}

export function spell(line: Line, ref?: string): string {
  const name = masker.mask(line.name);
  if (!line.role) return couldPassForControl(name) ? quote(name) : name.toWellFormed();
  return `${line.role}${name ? ` ${quote(name)}` : ""}${ref ? ` ${ref}` : ""}${masker.mask(line.states)}`;
}

export function refFor(line: Line, refs: Refs): string | undefined {
  return line.actionable ? refs.of(line.owner, line.ownName ?? line.name) : undefined;
}

export function show(line: Line, refs: Refs): string {
  return spell(line, refFor(line, refs));
}
