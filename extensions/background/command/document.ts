// What a read is about to look at: a page, which may still be arriving, or a file in one of the browser's viewers.

import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import type { FileText } from "../../shared/file-text.ts";
import { type Gap, STILL_LOADING } from "../../shared/gaps.ts";
import { answerWithin, atMost, Deadline, NO_ANSWER } from "../../shared/time.ts";
import { isWebUrl, withoutFragment } from "../../shared/urls.ts";
import { type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";

/** How long a read waits for a document that is arriving, or being left. It waits once for each. */
const LOADING_MS = 2000;
const ATTACH_MS = 500;

export type Shown = { gaps: Gap[] } & ({ frame: Frame } | { lines: string[] });

const waitedOut = new WeakMap<Tab, number>();
/** The frames that are known to hold a whole page. */
const parsed = new WeakSet<Frame>();
const files = new WeakMap<Tab, { navigations: number; text: FileText }>();

export async function shownIn(command: Command, tab: Tab, waits = true): Promise<Shown> {
  const { location } = tab;
  const mayWait = waits && waitedOut.get(tab) !== location.navigations;
  const patience = new Deadline(mayWait ? Math.min(LOADING_MS, command.deadline.left / 2) : 0);
  if (location.isNavigating) await tab.until(() => !location.isNavigating, patience.left);
  const frame = await tab.frames.current().catch(async (error) => {
    const file = hasCode(error, "restricted_tab") ? await fileIn(tab) : undefined;
    return file ?? Promise.reject(error);
  });
  if ("lines" in frame) return frame;
  if (!parsed.has(frame)) {
    // In Chrome, the companion learns of a borrowed page's listeners from the debugger.
    await atMost(ATTACH_MS, tab.driver.attach().catch(ignoreUnreachable));
    const { contentType, parsed: wasParsed } = await frame.page.document.info();
    const file = contentType === "application/pdf" && frame.id === MAIN_FRAME ? await fileIn(tab) : undefined;
    if (file) return file;
    if (wasParsed || (await answerWithin(patience.left, frame.page.document.loaded("domcontentloaded"))) !== NO_ANSWER)
      parsed.add(frame);
  }
  if (parsed.has(frame) && !location.isNavigating) return { frame, gaps: [] };
  if (waits) waitedOut.set(tab, location.navigations);
  return { frame, gaps: [STILL_LOADING] };
}

/** As `shownIn`, for a read that needs elements. */
export async function pageIn(command: Command, tab: Tab): Promise<{ frame: Frame; gaps: Gap[] }> {
  const shown = await shownIn(command, tab);
  if ("frame" in shown) return shown;
  throw new Failure(
    "unsupported",
    "the tab shows a file, which has no elements",
    "use read_page or find, with no selector",
  );
}

async function fileIn(tab: Tab): Promise<{ lines: string[]; gaps: Gap[] } | undefined> {
  const { navigations, request, url } = tab.location;
  if (!isWebUrl(url.replace(/^blob:/, ""))) return undefined;
  if (request && request.method !== "GET") {
    if (!/pdf/i.test(request.contentType ?? "") && !tab.frames.connected.length) return undefined;
    const cause = "this PDF was the answer to a form, and reading it would take sending that form again";
    throw new Failure("body_unavailable", cause, "take a screenshot, or ask the person to save it");
  }
  const kept = files.get(tab);
  const text =
    kept?.navigations === navigations ? kept.text : await tab.interruptible(tab.driver.fileText(withoutFragment(url)));
  if (text && "error" in text) throw new Failure(text.error.code, text.error.message, text.error.hint);
  if (text) files.set(tab, { navigations, text });
  return text;
}
