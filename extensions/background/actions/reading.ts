import type { Reading } from "../../page/reading.ts";
import type { OnTab, Paging, Waiting } from "../../protocol.gen.ts";
import { Failure, hasCode } from "../../shared/failure.ts";
import { parseSelector } from "../../shared/selector.ts";
import { atMost } from "../../shared/time.ts";
import type { Command, Handlers } from "../command/command.ts";
import { whereIs } from "../command/navigation.ts";
import { holdElement, holding, inFrameOf, retryOnNavigation, retryUntilReady } from "../command/targets.ts";
import { DocumentGone } from "../tab/engine-port.ts";
import { linesOf, type Page, PlaceLost, Reader } from "../tab/reader.ts";
import type { Tab } from "../tab/tab.ts";

/** A document that is still being parsed is given this long, and then read as it is. */
const PARSE_MS = 1000;
/** The refs that three full lists of controls can need. */
const INVENTORY_REFS = 2100;

/** Each tab's paged output that may be continued, by kind. */
const unfinished = new WeakMap<Tab, Map<string, Reader>>();

type Place = { url: string; title: string };

async function placeOf(tab: Tab): Promise<Place> {
  try {
    const { url, title } = await (await tab.frames.main()).page.document.info();
    return { url, title };
  } catch (error) {
    if (!hasCode(error, "restricted_tab")) throw error;
    const { url, title } = await whereIs(tab);
    return { url, title };
  }
}

async function readPage(
  reading: Reading,
  args: Paging & Waiting & OnTab & { selector?: string },
  command: Command,
): Promise<Page & Place> {
  const tab = command.tab(args);
  const { offset = 0, pageSize } = args;
  const selector = args.selector === undefined ? undefined : parseSelector(args.selector);
  const key = JSON.stringify([reading, selector, tab.frames.selected]);
  const readers = unfinished.get(tab) ?? new Map<string, Reader>();
  unfinished.set(tab, readers);
  const open = async (): Promise<Reader> => {
    const frame = selector ? await holdElement(tab, selector) : await tab.frames.current();
    if (!selector) await atMost(PARSE_MS, frame.page.document.loaded("domcontentloaded"));
    return new Reader(key, frame, async function* (wanted) {
      if (selector) await holdElement(tab, selector);
      yield* linesOf(frame, reading, wanted, { scoped: selector !== undefined });
    });
  };
  const read = async (): Promise<Page & Place> => {
    const earlier = offset > 0 ? readers.get(reading.kind) : undefined;
    const continues = earlier?.key === key && earlier.offset === offset;
    if (continues && earlier.frame.gone) {
      throw new Failure(
        "state_mismatch",
        "the page navigated since the previous page of output",
        "start again from offset 0",
      );
    }
    readers.delete(reading.kind);
    const reader = continues ? earlier : await open();
    const page = await reader.page(offset, pageSize);
    if (!page.complete) readers.set(reading.kind, reader);
    return { ...(await placeOf(tab)), ...page };
  };
  try {
    return await retryUntilReady(command, tab, args.waitMs, read);
  } catch (error) {
    // Extensions are kept out of a blank tab, and there is nothing in it to miss.
    if (!hasCode(error, "restricted_tab") || selector || (await whereIs(tab)).url !== "about:blank") throw error;
    return { url: "about:blank", title: "", text: "", complete: true };
  }
}

export const readingActions = {
  async snapshot({ interactive, viewport, maxDepth, ...args }, command) {
    const { text, ...page } = await readPage({ kind: "snapshot", interactive, viewport, maxDepth }, args, command);
    return { ...page, snapshot: text };
  },

  read_page: ({ format, ...args }, command) =>
    readPage({ kind: "prose", markdown: format === "markdown" }, args, command),

  async find({ query, regex = false, limit, ...args }, command) {
    const tab = command.tab(args);
    return retryOnNavigation(command, tab, async () => {
      const matches: string[] = [];
      const wanted = (): number => (limit + 1 - matches.length) * 12;
      try {
        for await (const lines of linesOf(await tab.frames.main(), { kind: "search", query, regex }, wanted)) {
          if (matches.push(...lines) > limit) break;
        }
      } catch (error) {
        throw error instanceof PlaceLost ? new DocumentGone() : error;
      }
      return { matches: matches.slice(0, limit), complete: matches.length <= limit };
    });
  },

  async page_state(args, command) {
    const tab = command.tab(args);
    return retryOnNavigation(command, tab, async () => ({
      ...(await placeOf(tab)),
      ...(await (await tab.frames.current()).leasing(INVENTORY_REFS).reads.inventory()),
    }));
  },

  async get({ property, attribute, ...args }, command) {
    const tab = command.tab(args);
    const selector = parseSelector(args.selector ?? ":root");
    const read = async (): Promise<unknown> => {
      if (property === "title" || property === "url") return (await placeOf(tab))[property];
      if (property === "count") return inFrameOf(tab, selector, ({ page }) => page.target.count(selector));
      return holding(tab, selector, undefined, ({ page }) => page.target.property(property, attribute));
    };
    return { value: await retryUntilReady(command, tab, args.waitMs, read) };
  },

  async is({ property, ...args }, command) {
    const tab = command.tab(args);
    const selector = parseSelector(args.selector);
    const read = (): Promise<boolean> => holding(tab, selector, undefined, ({ page }) => page.target.state(property));
    if (property !== "visible") return { value: await retryUntilReady(command, tab, args.waitMs, read) };
    // What is not there is not visible, and waiting for it would only delay that answer.
    const value = await retryUntilReady(command, tab, command.wasGiven("waitMs") ? args.waitMs : 0, read).catch(
      (error) => {
        if (hasCode(error, "element_missing")) return false;
        throw error;
      },
    );
    return { value };
  },
} satisfies Partial<Handlers>;
