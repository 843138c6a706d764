// The parts of a page that a site repeats on every page, such as its menus.

import { lineage } from "../dom/tree.ts";
import type { Line } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";
import { roleOf } from "../semantics/roles.ts";

/** What the surroundings of the last page said, with the number of each link's ref, or 0. */
export type LastPage = [likeness: string, ref: number][];

const MOST_REMEMBERED = 400;

export function surroundingsOf(lines: readonly Line[]): Set<Line> {
  const regions = new Map<Element, string>();
  const regionOf = (element: Element): string => {
    const marked = lineage(element).find(
      (at) => regions.has(at) || /^(banner|complementary|contentinfo|dialog|main|navigation)$/.test(roleOf(at)),
    );
    const region = marked ? (regions.get(marked) ?? roleOf(marked)) : "";
    regions.set(element, region);
    return region;
  };
  const placed = lines.map((line) => regionOf(line.owner));
  // With no main region, the content begins at the page's title.
  const title = lines.findLastIndex(({ role, states }) => role === "heading" && states.includes("level=1"));
  const hasMain = placed.includes("main");
  const isAround = (region: string | undefined, at: number): boolean =>
    region ? region !== "main" && region !== "dialog" : hasMain || at < title;
  return new Set(lines.filter((_, at) => isAround(placed[at], at)));
}

/** Leaves out states, since a menu marks the page that it is on. */
export function likenessOf({ role, name, owner }: Line): string {
  return `${role} ${name} ${role === "link" ? (owner as Partial<HTMLAnchorElement>).href : ""}`;
}

export function lastPageOf(lines: readonly Line[], refs: Refs): LastPage {
  return [...surroundingsOf(lines)]
    .slice(0, MOST_REMEMBERED)
    .map((line) => [likenessOf(line), line.role === "link" ? (refs.numberOf(line.owner) ?? 0) : 0]);
}
