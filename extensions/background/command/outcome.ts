// What an action's reply says about the page: what changed in it, or the page that took its place.

import type { Ending } from "../../page/action-watch.ts";
import type { LastPage } from "../../page/changes/surroundings.ts";
import type { Prompt } from "../../page/main-world/prompts.ts";
import type { NewPage } from "../../protocol.gen.ts";
import { hasCode, ignoreUnreachable, messageOf } from "../../shared/failure.ts";
import { Gaps, joinNotes } from "../../shared/gaps.ts";
import { abridge } from "../../shared/text.ts";
import { atMost, Deadline } from "../../shared/time.ts";
import { type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import { linesOf, Reader } from "../tab/reader.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";
import { readPart } from "./paging.ts";
import { nextChange } from "./targets.ts";

const CHANGES_LIMIT = 2000;
/** A brief has about 3,000 characters of its own. The rest is for its frames, or for a file's text. */
const BRIEF_LIMIT = 4000;
const LEAST_ROOM = 300;
/** A line with a ref is never shorter than this, which bounds the refs that a report can need. */
const SHORTEST_LINE = 8;
const ANSWER_MS = 2000;
const CHILD_ANSWER_MS = 500;
const BUSY = "is busy and has not told what changed; take a snapshot";

export interface Outcome extends NewPage {
  url?: string;
  changes?: string;
  refusals: string[];
}

/** Ends the action in each frame, and joins what they tell. */
export async function outcomeIn(
  command: Command,
  frames: Iterable<Frame>,
  { observe = true, readsBack = false } = {},
): Promise<Outcome> {
  const outcome: Outcome = { refusals: [] };
  let lines: string[] | undefined;
  for (const frame of frames) {
    const room = (): number => Math.max(LEAST_ROOM, CHANGES_LIMIT - (lines?.join("\n").length ?? 0));
    const asking = frame.leasing(Math.ceil(room() / SHORTEST_LINE)).action.end(observe ? room() : 0, readsBack);
    const ending: Ending | undefined = await atMost(
      Math.min(frame.id === MAIN_FRAME ? ANSWER_MS : CHILD_ANSWER_MS, command.deadline.left / 2),
      asking.catch(ignoreUnreachable),
    );
    const { changes, refusals = [] } = ending ?? {};
    outcome.refusals.push(...refusals);
    if (frame.id === MAIN_FRAME) outcome.url = ending?.url;
    if (changes?.replaced) Object.assign(outcome, await briefOf(command, frame, changes.replaced));
    else if (changes) lines = [...(lines ?? []), ...changes.lines];
    else if (!ending && observe && !frame.gone)
      lines = [...(lines ?? []), `… ${frame.id === MAIN_FRAME ? "the page" : "a frame"} ${BUSY}`];
    for (const token of changes?.frames.slice(0, 2) ?? []) {
      const text = await atMost(ANSWER_MS, newFrameText(frame, token, room()));
      if (text) lines?.push("+ in the new frame:", ...text.split("\n").map((line) => `+   ${line}`));
      else lines?.push("… nothing could be read in the new frame yet");
    }
  }
  return { ...outcome, changes: lines?.join("\n") };
}

/** Nothing for a page that cannot be read, since the action succeeded all the same. */
export async function briefOf(command: Command, where: Tab | Frame, last: LastPage): Promise<NewPage> {
  const reading =
    "page" in where
      ? textOf(where, last, BRIEF_LIMIT)
      : readPart({ kind: "brief", last }, { tabId: where.id, pageSize: BRIEF_LIMIT, waitMs: 0 }, command).then(
          asNewPage,
        );
  const unread = (error: unknown): NewPage | undefined =>
    hasCode(error, "body_unavailable", "result_too_large", "unsupported")
      ? { note: messageOf(error) }
      : ignoreUnreachable(error);
  return (await atMost(command.timeToWait(), reading.catch(unread))) ?? {};
}

/** A new frame holds a blank document until its own has come. */
async function newFrameText(parent: Frame, token: number, room: number): Promise<string | undefined> {
  const { tab } = parent;
  for (const patience = new Deadline(CHILD_ANSWER_MS); ; ) {
    const child = await tab.frames.child(parent, token).catch(ignoreUnreachable);
    const text = child && (await textOf(child, [], room).catch(ignoreUnreachable))?.snapshot;
    if (text || !patience.left || parent.gone) return text;
    await nextChange(tab);
  }
}

async function textOf(frame: Frame, last: LastPage, limit: number): Promise<NewPage> {
  const gaps = new Gaps();
  const reader = new Reader((wanted) => linesOf(frame, { reading: { kind: "brief", last }, wanted, gaps }));
  return asNewPage({ ...(await reader.page(0, limit)), ...gaps.report() });
}

function asNewPage({ text, nextOffset, note, loading }: { text: string; nextOffset?: number } & NewPage): NewPage {
  return { snapshot: nextOffset ? `${text}… the page goes on` : text, note, loading };
}

const PROMPT_WORDS = new Map<Prompt, string>([
  ["print", "the page asked to print, and omw kept the print dialog shut; save_as_pdf or screenshot captures it"],
  ["save", "the page asked where to save a file, and omw cancelled that; use handoff if the person should save it"],
]);

export function promptNote(prompts: Prompt[]): string | undefined {
  const words = (prompt: Prompt): string =>
    PROMPT_WORDS.get(prompt) ??
    `the page asked for the ${abridge(String(prompt), 20)} permission, which only the person can grant; use handoff, or go on without it`;
  return joinNotes(...[...new Set(prompts)].slice(0, 3).map(words));
}
