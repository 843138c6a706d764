// A list of sites as people type or paste it.

const MARKER = /^(\(?\d{1,3}[.)]|[-*•–·])$/;
const CONJUNCTION = /^(and|or|&|\+|和|或)$/i;
const WRAPPING = /^["'`“‘(<]+(?=.+\.)|(?<=\..+)["'`”’)>]+$/g;
const SEPARATORS = /[,;，、；]/;
/** A name with a dot in it, an address, or localhost. */
const LOOKS_LIKE_HOST = /[^\d.].*\.|\..*[^\d.]|^\d+(\.\d+){3}$|^localhost$|^\[/i;

/** Returns the entries, or the first word that cannot be told to be a site or not. */
export function splitSites(typed: string): { entries: string[] } | { unclear: string } {
  const entries: string[] = [];
  for (const line of typed.split(/[\r\n]+/)) {
    const words = line
      .trim()
      .split(/\s+/)
      .filter(
        (word, at, all) => !MARKER.test(word) && !(CONJUNCTION.test(word) && all.length > 1 && at < all.length - 1),
      );
    for (const [at, word] of words.entries()) {
      // A bare word may be a host of an intranet, but among others with only spaces between, it is prose.
      const standsAlone =
        (at === 0 || SEPARATORS.test(words[at - 1]?.at(-1) ?? "")) &&
        (at === words.length - 1 || SEPARATORS.test(word.at(-1) ?? ""));
      for (const entry of entriesIn(word)) {
        const [, host = "", path = ""] = /^(?:[a-z*]+:\/\/)?([^/?#]*)(.*)$/i.exec(entry) ?? [];
        const name = host.replace(/:\d+$/, "");
        const isClear = LOOKS_LIKE_HOST.test(name) || (/\p{L}/u.test(name) && (standsAlone || name !== entry));
        if (!isClear || /[,;][\w-]+(\.[\w-]+)*\.[a-z]{2,}$/i.test(path)) return { unclear: entry };
        entries.push(entry);
      }
    }
  }
  return { entries };
}

/** A comma parts two sites, except within the path of an address. */
function entriesIn(word: string): string[] {
  const entries: string[] = [];
  for (const part of word.split(SEPARATORS).filter(Boolean)) {
    const isInPath = /[^/:][/?#]/.test(entries.at(-1) ?? "") && !/^\W?[a-z]+:\/\//i.test(part);
    entries.push(isInPath ? `${entries.pop()},${part}` : part);
  }
  return entries.map((entry) => entry.replace(WRAPPING, ""));
}
