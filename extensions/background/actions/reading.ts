import type { Reading } from "../../page/reading.ts";
import { maskCredentials } from "../../shared/credentials.ts";
import { hasCode } from "../../shared/failure.ts";
import { Gaps, missing } from "../../shared/gaps.ts";
import { aroundMatch, searchPattern, spellText } from "../../shared/page-text.ts";
import { parseSelector } from "../../shared/selector.ts";
import type { Handlers } from "../command/command.ts";
import { pageIn, type Shown, shownIn } from "../command/document.ts";
import { placeOf, readPart, saveWhole } from "../command/paging.ts";
import { holding, inFrameOf, retryOnNavigation, retryUntilReady } from "../command/targets.ts";
import { DocumentGone } from "../tab/engine-port.ts";
import { type Errand, linesOf, PlaceLost } from "../tab/reader.ts";

/** The refs that three full lists of controls can need. */
const INVENTORY_REFS = 2100;
const LIMIT_REACHED = missing("there are more matches; narrow the query, or raise the limit");

async function* matchesIn(
  shown: Shown,
  errand: Errand & { reading: { kind: "search" } },
): AsyncGenerator<string[], void> {
  if ("frame" in shown) return yield* linesOf(await shown.frame.tab.frames.main(), errand);
  const pattern = searchPattern(errand.reading.query, errand.reading.regex);
  yield shown.lines.filter((line) => pattern.test(line)).map((line) => spellText(aroundMatch(line, pattern)));
}

export const readingActions = {
  async snapshot({ interactive, viewport, maxDepth, ...args }, command) {
    const { text, ...page } = await readPart({ kind: "snapshot", interactive, viewport, maxDepth }, args, command);
    return { ...page, snapshot: text };
  },

  read_page({ format, path, ...args }, command) {
    const reading: Reading = format === "csv" ? { kind: "csv" } : { kind: "prose", markdown: format === "markdown" };
    return (path === undefined ? readPart : saveWhole)(reading, args, command);
  },

  async find({ query, regex = false, limit, ...args }, command) {
    const tab = command.tab(args);
    return retryOnNavigation(command, tab, async () => {
      const shown = await shownIn(command, tab);
      const gaps = new Gaps().add(...shown.gaps);
      let matches: string[] = [];
      const wanted = (): number => (limit + 1 - matches.length) * 12;
      try {
        for await (const lines of matchesIn(shown, { reading: { kind: "search", query, regex }, wanted, gaps })) {
          matches = matches.concat(lines);
          if (matches.length > limit) break;
        }
      } catch (error) {
        throw error instanceof PlaceLost ? new DocumentGone() : error;
      }
      if (matches.length > limit) gaps.add(LIMIT_REACHED);
      return { matches: matches.slice(0, limit), complete: true, ...gaps.report() };
    });
  },

  async page_state(args, command) {
    const tab = command.tab(args);
    return retryOnNavigation(command, tab, async () => {
      const { frame, gaps: before } = await pageIn(command, tab);
      const { gaps, ...lists } = await frame.leasing(INVENTORY_REFS).reads.inventory();
      return { ...(await placeOf(tab)), ...lists, ...new Gaps().add(...before, ...gaps).report() };
    });
  },

  async get({ property, attribute, ...args }, command) {
    const tab = command.tab(args);
    const selector = parseSelector(args.selector ?? ":root");
    return retryUntilReady(command, tab, args.waitMs, async () => {
      if (property === "title" || property === "url") return { value: maskCredentials((await placeOf(tab))[property]) };
      const { gaps } = await pageIn(command, tab);
      const { value, gap } = await (property === "count"
        ? inFrameOf(tab, selector, ({ page }) => page.target.count(selector))
        : holding(tab, selector, undefined, ({ page }) => page.target.property(property, attribute)));
      return { value, ...new Gaps().add(...gaps, gap).report() };
    });
  },

  async is({ property, ...args }, command) {
    const tab = command.tab(args);
    const selector = parseSelector(args.selector);
    // What is not there is not visible, and waiting for it would only delay that answer.
    const waitMs = property !== "visible" || command.wasGiven("waitMs") ? args.waitMs : 0;
    return retryUntilReady(command, tab, waitMs, async (isLast) => {
      const { gaps } = await pageIn(command, tab);
      const value = await holding(tab, selector, undefined, ({ page }) => page.target.state(property)).catch(
        (error) => {
          if (property === "visible" && isLast && hasCode(error, "element_missing")) return false;
          throw error;
        },
      );
      return { value, ...new Gaps().add(...gaps).report() };
    });
  },
} satisfies Partial<Handlers>;
