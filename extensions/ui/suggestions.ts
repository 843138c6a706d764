// Which prompts suit a page.

import { isWebUrl } from "../shared/urls.ts";

export interface PageTraits {
  url: string;
  title: string;
  selection?: string;
  tables?: number;
  fields?: number;
  codeBlocks?: number;
  videos?: number;
  words?: number;
}

/** Runs in the page, from its source text. */
export function readTraits(): Omit<PageTraits, "url" | "title"> {
  const count = (css: string): number =>
    [...document.querySelectorAll(css)].slice(0, 50).filter((element) => element.checkVisibility()).length;
  return {
    selection: String(getSelection()).replace(/\s+/g, " ").trim().slice(0, 120),
    tables: count('table:has(tr + tr + tr), [role="grid"]'),
    fields: count('textarea, select, input:not([type="hidden"], [type="search"], [type="submit"], [type="button"])'),
    codeBlocks: count("pre"),
    videos: count("video"),
    words: (document.querySelector("article, main") ?? document.body)?.textContent?.slice(0, 50_000).split(/\s+/)
      .length,
  };
}

/** The names of the prompts for a page, the best fit first. */
export function suggestionsFor({
  url,
  title,
  selection,
  tables = 0,
  fields = 0,
  codeBlocks = 0,
  videos = 0,
  words = 0,
}: PageTraits): string[] {
  if (!isWebUrl(url)) return ["research", "compare"];
  const named = (pattern: RegExp): number => Number(pattern.test(`${url} ${title}`));
  const fits = {
    selection: selection ? 10 : 0,
    review: 9 * named(/\/(pull|merge_requests|commit)\//i),
    inbox: 8 * named(/\/\/(web)?mail\.|\binbox\b|收件箱/i),
    table: tables ? 7 : 0,
    form: fields >= 3 ? 6 : 0,
    video: videos ? 5 : 0,
    code: codeBlocks ? 4 : 0,
    price: 3 * named(/\/(dp|products?|item|cart)\b|\b(price|buy)\b|价格/i),
    summary: words > 400 ? 2 : 1,
    check: 0.5,
  };
  return Object.entries(fits)
    .filter(([, fit]) => fit > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([name]) => name);
}
