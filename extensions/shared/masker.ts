import { abridge, escapeRegExp } from "./text.ts";

export const MASK = "•••";

/** Longer than any password. */
const LONGEST = 500;
const ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot" };

/** Hides known secrets where a page repeats them outside their field. */
export class Masker {
  /** The latest value from each source, so that a half-typed secret does not stay masked. */
  private readonly secrets = new Map<unknown, string>();
  private pattern: RegExp | undefined;

  get all(): string[] {
    return [...new Set(this.secrets.values())];
  }

  /** Returns whether that is news. */
  learn(source: unknown, secret: string): boolean {
    if (!secret || secret.length > LONGEST || this.secrets.get(source) === secret) return false;
    this.secrets.set(source, secret);
    this.pattern = undefined;
    return true;
  }

  forget(source: unknown): void {
    if (this.secrets.delete(source)) this.pattern = undefined;
  }

  knows(text: string): boolean {
    return text.length >= 4 && this.all.includes(text);
  }

  mask(text: string): string {
    if (!this.secrets.size) return text;
    // The longest first, or a corrected password would be masked only as far as its first try.
    const longestFirst = (): string[] => this.all.sort((a, b) => b.length - a.length);
    this.pattern ??= new RegExp(longestFirst().map(patternOf).join("|"), "g");
    return text.replace(this.pattern, MASK);
  }

  /** Masks first, since what a cut leaves of a secret would not be recognised. */
  abridge(text: string, length: number): string {
    return abridge(this.mask(text), length);
  }
}

/** Masking a plain word or a short number throughout a page would give it away, and garble the page. */
export function isCommon(secret: string): boolean {
  return secret.length < 6 || /^\p{Lu}?\p{Ll}{1,11}$/u.test(secret);
}

function patternOf(secret: string): string {
  if (secret.trim().length < 3) return "(?!)";
  // Text that is read off a page has its white space trimmed and collapsed.
  const spelled = secret.toWellFormed().replace(/(\s+)|./gu, (character, gap: string | undefined, at: number) => {
    const ways = new Set([...(gap ? `${gap} ` : character)].flatMap(spellings));
    const least = at === 0 || at + character.length === secret.length ? 0 : 1;
    return `(?:${[...ways].join("|")})${gap ? `{${least},${gap.length}}` : ""}`;
  });
  return isCommon(secret) ? `(?<=[?&][^\\s=&]{1,60}=)${spelled}(?![^&#\\s"'])` : spelled;
}

/** As text, in JSON, Markdown and HTML, and in an address. Browsers show an address with only some of its escapes undone. */
function spellings(character: string): string[] {
  if (/[a-z\d]/i.test(character)) return [character];
  const bytes = [...new TextEncoder().encode(character)];
  const escaped = bytes.map((byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
  const all = [escaped, escaped.toUpperCase(), JSON.stringify(character).slice(1, -1), character];
  if (character === " ") all.push("+");
  if (/[!-~]/.test(character)) all.unshift(`\\${character}`);
  if (ENTITIES[character]) all.unshift(`&${ENTITIES[character]};`);
  return all.map(escapeRegExp);
}
