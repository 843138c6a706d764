// What a read lacks, so that no part is ever given as the whole.
import type { Lacking } from "../protocol.gen.ts";

export interface Gap {
  /** What is missing, and how to get it. It holds no text of the page's. */
  note: string;
  /** An aside is about something that a person would not see either, so the read is whole without it. */
  kind: "missing" | "loading" | "aside";
}

export const STILL_LOADING: Gap = { kind: "loading", note: "the page is still loading; wait for it, then read again" };

export function missing(note: string): Gap {
  return { kind: "missing", note };
}

export function joinNotes(...notes: (string | undefined)[]): string | undefined {
  return notes.filter(Boolean).join(". Also, ") || undefined;
}

export class Gaps {
  private readonly byNote = new Map<string, Gap>();

  add(...gaps: (Gap | undefined)[]): this {
    for (const gap of gaps) if (gap) this.byNote.set(gap.note, gap);
    return this;
  }

  get isWhole(): boolean {
    return [...this.byNote.values()].every(({ kind }) => kind === "aside");
  }

  /** The fields of a result that tell of them. */
  report(): Lacking & { complete?: false } {
    return {
      ...(!this.isWhole && { complete: false }),
      loading: [...this.byNote.values()].some(({ kind }) => kind === "loading") || undefined,
      note: joinNotes(...this.byNote.keys()),
    };
  }
}
