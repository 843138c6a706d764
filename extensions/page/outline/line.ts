import type { Gap } from "../../shared/gaps.ts";
import { spellText } from "../../shared/page-text.ts";
import { quote } from "../../shared/text.ts";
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
  /** It is in the layout, but a person cannot see it now. */
  readonly invisible?: boolean;
  /** Set on a line that stands for something missing. */
  readonly gap?: Gap;
  /** The row or list item that the line heads or is part of. */
  group?: Element;
}

export function textLine(owner: Element, depth: number, text: string, invisible = false): Line {
  return { depth, owner, role: "", name: text, states: "", actionable: false, invisible };
}

export function gapLine(owner: Element, depth: number, gap: Gap, words: string): Line {
  return { depth, owner, role: "…", name: "", states: ` ${words}`, actionable: false, gap };
}

export function spell(line: Line, ref?: string): string {
  const name = masker.mask(line.name);
  if (!line.role) return line.invisible ? `invisible ${quote(name)}` : spellText(name);
  const states = masker.mask(line.states) + (line.invisible ? " invisible" : "");
  return `${line.role}${name ? ` ${quote(name)}` : ""}${ref ? ` ${ref}` : ""}${states}`;
}

export function refFor(line: Line, refs: Refs): string | undefined {
  return line.actionable ? refs.of(line.owner, line.ownName ?? line.name) : undefined;
}

export function show(line: Line, refs: Refs): string {
  return spell(line, refFor(line, refs));
}
