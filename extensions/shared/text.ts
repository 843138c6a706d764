/** Everything that some reader takes for white space or a line break. */
const SPACES = /[\s\p{Cc}]+/gu;
/** Icon fonts draw from the private use area; soft hyphens and zero-width spaces draw nothing. */
const UNREADABLE = /[\ue000-\uf8ff\u00ad\u200b]/g;

/** Short ASCII that is one line already, as most names are. */
const PLAIN = /^(?:[!-~]{1,40}(?: [!-~]{1,40}){0,8})?$/;

/** Text as one line, the way it reads on screen. */
export function oneLine(text: string): string {
  if (PLAIN.test(text)) return text;
  return text.replace(UNREADABLE, "").replace(SPACES, " ").trim();
}

export function quote(text: string): string {
  return JSON.stringify(text.toWellFormed()).replace(
    /[\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The largest index up to `end` that does not part a surrogate pair. */
export function wholeCharacters(text: string, end: number): number {
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}

export function abridge(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, wholeCharacters(text, length - 1))}…` : text;
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** `abridge`, as a copy, since a slice would keep all of a huge text alive. */
export function excerpt(text: string, length: number): string {
  return text.length > length ? structuredClone(abridge(text, length)) : text;
}
