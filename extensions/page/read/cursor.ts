// Hands out a document's output piece by piece. The background joins the pieces of all frames into pages.
import type { Gap } from "../../shared/gaps.ts";
import { LostPlace } from "../dom/flow.ts";

/** A place where another frame's output belongs. */
export interface FramePlace {
  token: number;
  depth: number;
}

export type Output = Iterable<string | FramePlace | Gap, undefined>;

export interface Piece {
  lines: string[];
  gaps: Gap[];
  /** The frame that comes after these lines. */
  frame?: FramePlace;
  state: "more" | "done" | "lost";
}

/** Cursors that a session abandons are dropped once this many newer ones exist. */
const KEPT = 4;

export class Cursors {
  private readonly open = new Map<number, Iterator<string | FramePlace | Gap>>();
  private last = 0;

  add(output: Output): number {
    this.open.delete(this.last + 1 - KEPT);
    this.open.set(++this.last, output[Symbol.iterator]());
    return this.last;
  }

  /** The next lines, up to a frame or until they exceed `size` characters. */
  pull(id: number, size: number): Piece {
    const output = this.open.get(id);
    const lines: string[] = [];
    const gaps: Gap[] = [];
    if (!output) return { lines, gaps, state: "lost" };
    try {
      for (let length = 0; length <= size; ) {
        const { done, value } = output.next();
        if (done) return { lines, gaps, state: "done" };
        if (typeof value === "string") {
          lines.push(value);
          length += value.length + 1;
        } else if ("token" in value) return { lines, gaps, frame: value, state: "more" };
        else gaps.push(value);
      }
      return { lines, gaps, state: "more" };
    } catch (error) {
      if (error instanceof LostPlace) return { lines, gaps, state: "lost" };
      throw error;
    }
  }
}
