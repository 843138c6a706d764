// Reading a page's text in parts, each of which goes on where the last one ended.

import type { Reading } from "../../page/reading.ts";
import type { OnTab, Paging, ReadPageResult, Waiting } from "../../protocol.gen.ts";
import { Failure, hasCode } from "../../shared/failure.ts";
import { Gaps } from "../../shared/gaps.ts";
import { spellText } from "../../shared/page-text.ts";
import { parseSelector, type Selector } from "../../shared/selector.ts";
import { linesOf, Reader } from "../tab/reader.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";
import { pageIn, shownIn } from "./document.ts";
import { whereIs } from "./navigation.ts";
import { holdElement, retryUntilReady } from "./targets.ts";

type Scope = Waiting & OnTab & { selector?: string };

interface Unfinished {
  /** Tells which request the reader continues. */
  key: string;
  reader: Reader;
  gaps: Gaps;
  isOutdated(): boolean;
}

/** Characters in each part of a text that is being saved. */
const SAVED_AT_ONCE = 200_000;

/** Each tab's paged output that may be continued, by kind. */
const unfinished = new WeakMap<Tab, Map<string, Unfinished>>();

export async function placeOf(tab: Tab): Promise<{ url: string; title: string }> {
  const inPage = tab.frames.main().then(({ page }) => page.document.info());
  const { url, title } = await inPage.catch((error) =>
    hasCode(error, "restricted_tab") ? whereIs(tab) : Promise.reject(error),
  );
  return { url, title };
}

async function open(
  command: Command,
  tab: Tab,
  reading: Reading,
  selector: Selector | undefined,
): Promise<Omit<Unfinished, "key">> {
  const shown = await (selector || reading.kind === "csv" ? pageIn : shownIn)(command, tab);
  const gaps = new Gaps().add(...shown.gaps);
  if ("lines" in shown) {
    const { navigations } = tab.location;
    const reader = new Reader(async function* () {
      yield reading.kind === "snapshot" ? shown.lines.map(spellText) : shown.lines;
    });
    return { reader, gaps, isOutdated: () => tab.location.navigations !== navigations };
  }
  const frame = selector ? await holdElement(tab, selector) : shown.frame;
  const reader = new Reader(async function* (wanted) {
    if (selector) await holdElement(tab, selector);
    yield* linesOf(frame, { reading, wanted, gaps }, { scoped: selector !== undefined });
  });
  return { reader, gaps, isOutdated: () => frame.gone };
}

export async function readPart(reading: Reading, args: Paging & Scope, command: Command): Promise<ReadPageResult> {
  const tab = command.tab(args);
  const { offset = 0, pageSize } = args;
  const selector = args.selector === undefined ? undefined : parseSelector(args.selector);
  const key = JSON.stringify([reading, selector, tab.frames.selected]);
  const readers = unfinished.get(tab) ?? new Map<string, Unfinished>();
  unfinished.set(tab, readers);
  const read = async (): Promise<ReadPageResult> => {
    const earlier = offset > 0 ? readers.get(reading.kind) : undefined;
    const continues = earlier?.key === key && earlier.reader.offset === offset;
    if (continues && earlier.isOutdated())
      throw new Failure(
        "state_mismatch",
        "the page navigated since the previous page of output",
        "start again from offset 0",
      );
    readers.delete(reading.kind);
    const current = continues ? earlier : { key, ...(await open(command, tab, reading, selector)) };
    const page = await current.reader.page(offset, pageSize);
    if (!page.complete) readers.set(reading.kind, current);
    return { ...(await placeOf(tab)), ...page, ...current.gaps.report() };
  };
  try {
    return await retryUntilReady(command, tab, args.waitMs, read);
  } catch (error) {
    // Extensions are kept out of a blank tab, and there is nothing in it to miss.
    if (!hasCode(error, "restricted_tab") || selector || (await whereIs(tab)).url !== "about:blank") throw error;
    return { url: "about:blank", title: "", text: "", complete: true };
  }
}

/** Sends the whole text as the command's file. */
export async function saveWhole(reading: Reading, args: Scope, command: Command): Promise<ReadPageResult> {
  for (let offset = 0; ; ) {
    const { text, nextOffset, ...result } = await readPart(
      reading,
      { ...args, offset, pageSize: SAVED_AT_ONCE },
      command,
    );
    const ending = nextOffset || !text ? "" : reading.kind === "csv" ? "\r\n" : "\n";
    command.requireWanted();
    command.sendFile(new TextEncoder().encode(command.session.masker.mask(text) + ending).toBase64());
    if (!nextOffset) return { ...result, text: "" };
    offset = nextOffset;
  }
}
