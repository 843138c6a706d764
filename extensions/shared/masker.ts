export const MASK = "•••";

/** Hides known secrets where a page repeats them outside their field. */
export class Masker {
  /** The latest value from each source, so that a half-typed secret does not stay masked. */
  private readonly secrets = new Map<unknown, string>();

  get isEmpty(): boolean {
    return this.secrets.size === 0;
  }

  learn(source: unknown, secret: string): void {
    if (secret) this.secrets.set(source, secret);
  }

  knows(text: string): boolean {
    return text.length >= 4 && [...this.secrets.values()].includes(text);
  }

  mask(text: string): string {
    let masked = text;
    for (const secret of this.secrets.values()) {
      // Masking a plain word or a short number throughout a page would give it away, and garble the page.
      if (secret.length < 6 || /^\p{Lu}?\p{Ll}{1,11}$/u.test(secret)) continue;
      for (const spelling of spellings(secret)) masked = masked.replaceAll(spelling, MASK);
    }
    return masked;
  }
}

function spellings(secret: string): Set<string> {
  const inQuery = new URLSearchParams({ "": secret }).toString().slice(1);
  return new Set([secret, JSON.stringify(secret).slice(1, -1), inQuery, encodeURIComponent(secret.toWellFormed())]);
}
