// The selector language, as data. Matching is in page/locate.
import { Failure } from "./failure.ts";

export interface Wording {
  text: string;
  /** Quoted text is matched whole and by case; bare text as a substring in any case. */
  exact: boolean;
}

const WORDED = ["text", "label", "placeholder", "alt", "title", "testid"] as const;

export type Query =
  | { kind: "ref"; number: number }
  | { kind: "css" | "xpath"; source: string }
  | { kind: (typeof WORDED)[number]; wording: Wording }
  | { kind: "role"; role: string; filters: Record<string, string> };

export interface Selector {
  source: string;
  query: Query;
  /** Keeps the matches whose row leads with this text. */
  row?: Wording;
  /** Keeps the matches that have no name and this hint, or this leading text. */
  hint?: Wording;
  nth?: number;
  /** How many matches there must be for `nth` to mean what it did. */
  of?: number;
}

const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/s.source;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const ROLE_FILTERS = ["name", "level", "checked", "selected", "expanded", "pressed", "disabled"];

export function badSelector(source: string, cause: string): Failure {
  return new Failure(
    "invalid_args",
    `bad selector ${JSON.stringify(source)}: ${cause}`,
    'use a ref such as @e7, CSS, text=Sign in, label=Email or role=button[name="Save"]',
  );
}

export function parseSelector(typed: string): Selector {
  const source = typed.trim();
  const suffix = />>\s*nth\s*=\s*(-?\d+)(?:\s*\/\s*(\d+))?$/i.exec(source);
  const filtered = suffix ? source.slice(0, suffix.index).trimEnd() : source;
  const hint = [
    ...filtered.matchAll(new RegExp(`(?<=[=(,\\s])(?:${STRING})|>>\\s*hint\\s*=\\s*(${STRING})$`, "gis")),
  ].find((found) => found[1]);
  const body = filtered.slice(0, hint?.index).trimEnd();
  // Strings are matched too, so that one which holds ">>row=" is passed over.
  const parts = body.matchAll(new RegExp(`(?<=[=(,\\s])(?:${STRING})|>>\\s*row\\s*=\\s*(.*)`, "gis"));
  const row = [...parts].find((found) => found[1] !== undefined);
  if (row?.[1] === "") throw badSelector(source, ">>row= needs the text that the row starts with");
  return {
    source,
    query: parseQuery(body.slice(0, row?.index).trimEnd(), source),
    row: row?.[1] === undefined ? undefined : parseWording(row[1]),
    ...(hint?.[1] && { hint: parseWording(hint[1]) }),
    ...(suffix?.[2] && { of: Number(suffix[2]) }),
    nth: suffix ? Number(suffix[1]) : undefined,
  };
}

function parseQuery(body: string, source: string): Query {
  const ref = /^(?:@|ref\s*=\s*@?)?e(\d+)$/i.exec(body.replace(/^\[(ref\s*=[^\]]*)\]$/i, "$1"));
  if (ref) return { kind: "ref", number: Number(ref[1]) };
  if (body.startsWith("@")) throw badSelector(source, "a ref is @e and a number");
  const [, prefix, rest = ""] = /^([a-z]+)\s*=\s*(.*)$/is.exec(body) ?? [];
  const kind = prefix?.toLowerCase();
  if (!(kind ? rest : body)) throw badSelector(source, "it is empty");
  if (!kind) return { kind: /^\(*\/\//.test(body) ? "xpath" : "css", source: body };
  if (kind === "css" || kind === "xpath") return { kind, source: rest };
  if (kind === "role") return parseRole(rest, source);
  const worded = WORDED.find((name) => name === kind);
  if (!worded) throw badSelector(source, `${prefix}= is not one of css, xpath, role, ${WORDED.join(", ")}`);
  return { kind: worded, wording: parseWording(rest) };
}

function parseWording(text: string): Wording {
  if (!new RegExp(`^(?:${STRING})$`, "s").test(text)) return { text, exact: false };
  const unescaped = text
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, hex?: string, character = "") =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[character] ?? character),
    );
  return { text: unescaped, exact: true };
}

function parseRole(text: string, source: string): Query {
  const role = /^[a-z]+/i.exec(text)?.[0];
  if (!role) throw badSelector(source, "role= needs a role, such as button");
  const filters: Record<string, string> = {};
  // A bare value takes in its spaces: with \s* beside it, a run of them could be divided in very many ways.
  const filter = new RegExp(`\\s*\\[\\s*([a-z]+)\\s*(?:=(\\s*(?:${STRING})\\s*|[^\\]"']*))?\\]`, "isy");
  filter.lastIndex = role.length;
  while (filter.lastIndex < text.length) {
    const rest = text.slice(filter.lastIndex);
    const [, key = "", value = "true"] = filter.exec(text) ?? [];
    if (!ROLE_FILTERS.includes(key.toLowerCase())) {
      throw badSelector(source, `${rest} is not a filter on one of ${ROLE_FILTERS.join(", ")}`);
    }
    filters[key.toLowerCase()] = parseWording(value.trim()).text;
  }
  return { kind: "role", role: role.toLowerCase(), filters };
}

/** Splits CSS at the given characters, outside strings, brackets and escapes. The separators are kept. */
export function splitCss(css: string, separators: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of css.matchAll(new RegExp(`${STRING}|\\\\[\\da-f]{1,6} ?|\\\\.|.`, "gis"))) {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    if (depth === 0 && token.length === 1 && separators.includes(token)) parts.push(token, "");
    else parts[parts.length - 1] += token;
  }
  return parts.filter((part) => part !== "");
}
