// A tab's latest console messages and uncaught errors.

import { KEPT, TEXT_LIMIT } from "../../shared/log-limits.ts";
import { excerpt } from "../../shared/text.ts";
import type { Call } from "./stacks.ts";

export interface Message {
  level: string;
  text: string;
  calls: Call[];
  atMs: number;
  /** The address of its document, whose site decides whether the session may see it. */
  source: string;
  isMuted?: boolean;
  /** Whether its calls have been through their source maps. */
  isMapped?: boolean;
}

/** Two reports of one error are this close in time. */
const SAME_MS = 100;

export class ConsoleLog {
  readonly entries: Message[] = [];
  dropped = 0;

  /** A page holds entries back until it is asked. Those from before `since` are not wanted. */
  constructor(public since: number) {}

  add(message: Message): void {
    if (message.atMs < this.since) return;
    // Frames hand over their entries at different times.
    const at = this.entries.findLastIndex(({ atMs }) => atMs <= message.atMs) + 1;
    this.entries.splice(at, 0, Object.assign(message, { text: excerpt(message.text, TEXT_LIMIT) }));
    if (this.entries.length > KEPT) this.dropped += this.entries.splice(0, 1).length;
  }

  /** Fills in an error that the page itself was not allowed to see. */
  unmute({ text, calls, atMs }: Message): void {
    const muted = this.entries.find((entry) => entry.isMuted && Math.abs(entry.atMs - atMs) < SAME_MS);
    if (muted) Object.assign(muted, { text: excerpt(text, TEXT_LIMIT), calls, isMuted: false });
  }
}
