// Joins the output of a document and the frames inside it into one text, and cuts that into pages.

import type { Piece } from "../../page/read/cursor.ts";
import type { Reading } from "../../page/reading.ts";
import { Failure, hasCode } from "../../shared/failure.ts";
import { type Gap, type Gaps, missing, STILL_LOADING } from "../../shared/gaps.ts";
import { wholeCharacters } from "../../shared/text.ts";
import { answerWithin, NO_ANSWER } from "../../shared/time.ts";
import { Unapproved } from "./access.ts";
import { DocumentGone, type Frame } from "./engine-port.ts";
import { BUSY_FRAME_MS, Unanswered } from "./frame-tree.ts";

/** The most characters asked of a frame at once. */
const PIECE = 50_000;
/** A line with a ref is never shorter than this; the rest is for a row that overshoots. */
const refsFor = (size: number): number => Math.ceil(size / 8) + 30;

/** The walk cannot go on from where it paused, because the page changed there. */
export class PlaceLost extends Error {}

/** One read of a page. `wanted` sizes each request, and `gaps` collects what the read lacks. */
export interface Errand {
  reading: Reading;
  wanted(): number;
  gaps: Gaps;
}

/** The lines of a frame, with those of each frame inside it in their place. */
export async function* linesOf(
  frame: Frame,
  errand: Errand,
  { scoped = false, depth = 0 } = {},
): AsyncGenerator<string[], void> {
  const size = (): number => Math.max(1, Math.min(PIECE, errand.wanted()));
  const first = await frame.leasing(refsFor(size())).reads.begin(errand.reading, scoped, depth, size());
  for (let piece: Piece = first; ; piece = await frame.leasing(refsFor(size())).reads.next(first.cursor, size())) {
    errand.gaps.add(...piece.gaps);
    yield piece.lines;
    if (piece.frame) yield* childLines(frame, piece.frame, errand);
    if (piece.state === "lost") throw new PlaceLost();
    if (piece.state === "done") return;
  }
}

async function* childLines(
  parent: Frame,
  { token, depth }: NonNullable<Piece["frame"]>,
  errand: Errand,
): AsyncGenerator<string[], void> {
  const lacking = (what: string, gap: Gap): string[] => {
    errand.gaps.add(gap);
    return errand.reading.kind === "search" ? [] : [`${"  ".repeat(depth)}… this frame ${what}`];
  };
  try {
    const child = await parent.tab.frames.child(parent, token);
    const info = await answerWithin(BUSY_FRAME_MS, child.page.document.info());
    if (info === NO_ANSWER) throw new Unanswered();
    if (info.contentType === "application/pdf")
      return yield lacking("shows a PDF", missing("a frame shows a PDF; open its address, which frame list gives"));
    yield* linesOf(child, errand, { depth });
    if (!info.parsed) yield lacking("is still loading", STILL_LOADING);
  } catch (error) {
    if (parent.gone) throw new DocumentGone();
    if (error instanceof Unapproved) {
      const gap = missing("a frame is on a site that the person has not granted; selecting it with frame asks them");
      return yield lacking(`is on ${error.site}, which is not granted`, gap);
    }
    if (!hasCode(error, "frame_unavailable", "frame_missing", "domain_blocked")) throw error;
    yield error instanceof Unanswered
      ? lacking("did not answer", missing("a frame was busy and did not answer; read again"))
      : lacking("cannot be read", missing("a frame has not loaded, or is closed to omw; a screenshot may show it"));
  }
}

export interface Page {
  text: string;
  complete: boolean;
  nextOffset?: number;
}

export class Reader {
  /** Characters handed out so far. */
  offset = 0;
  private buffer = "";
  private linesRead = 0;
  private source: AsyncGenerator<string[], void> | undefined;
  private wanted = 0;

  constructor(private readonly open: (wanted: () => number) => AsyncGenerator<string[], void>) {
    this.source = open(() => this.wanted - this.buffer.length);
  }

  async page(offset: number, size: number): Promise<Page> {
    while (this.offset < offset) {
      await this.fill(Math.min(PIECE, offset - this.offset));
      const skipped = Math.min(this.buffer.length, offset - this.offset);
      if (skipped === 0)
        throw new Failure("invalid_args", `offset ${offset} is past the end, ${this.offset}`, "start again from 0");
      this.advance(skipped);
    }
    await this.fill(size + 1);
    if (!this.source && this.buffer.length <= size + 1)
      return { text: this.advance(this.buffer.length).replace(/\r?\n$/, ""), complete: true };
    const lineEnd = this.buffer.lastIndexOf("\n", size - 1) + 1;
    const text = this.advance(lineEnd || wholeCharacters(this.buffer, size) || 2);
    return { text, complete: false, nextOffset: this.offset };
  }

  private advance(length: number): string {
    const text = this.buffer.slice(0, length);
    this.buffer = this.buffer.slice(length);
    this.offset += text.length;
    return text;
  }

  /** Reads until the buffer holds more than `length` characters, or everything. */
  private async fill(length: number): Promise<void> {
    this.wanted = length;
    let toSkip = 0;
    while (this.source && this.buffer.length <= length) {
      try {
        const { done, value } = await this.source.next();
        if (done) this.source = undefined;
        const all = done ? [] : value;
        const lines = all.slice(toSkip);
        toSkip = Math.max(0, toSkip - all.length);
        this.linesRead += lines.length;
        this.buffer += lines.map((line) => `${line}\n`).join("");
      } catch (error) {
        if (!(error instanceof PlaceLost)) throw error;
        // The page redrew that part. Its lines are counted off again, since its refs, and so its offsets, differ.
        toSkip = this.linesRead;
        this.source = this.open(() => (toSkip ? PIECE : this.wanted - this.buffer.length));
      }
    }
  }
}
