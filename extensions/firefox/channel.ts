// What Firefox's content script and its hooks in the page's world tell each other.

import { Channel, Question } from "../page/main-world/channel.ts";
import type { Dialog } from "../protocol.gen.ts";
import type { DialogAnswer } from "../shared/input-steps.ts";

export type HookCommand =
  /** Whether a session holds the tab. Reports are kept until one does. */
  | { held: boolean }
  /** How the action under way answers dialogs; null when it is over. */
  | { acting: DialogAnswer | null }
  /** Runs the frame callbacks and timers that are due. */
  | { tick: true };

export interface HookStatus {
  /** Whether one of the page's callbacks is running. Seen from another task, it means that a dialog is open. */
  running: boolean;
  /** Whether the page waits for a synchronous request or a new window, which hold its script just as a dialog does. */
  waiting: boolean;
  departing: boolean;
}

/** Of a popup that a form opens, the page cannot tell whether it was blocked. */
export type HookReport = { dialog: Dialog } | { popup: { url: string; isBlocked?: boolean } };

/** What the content script tells the driver: the hooks' reports, and the end of a request that a service worker saw. */
export type PageReport = HookReport | { finished: { url: string } & Answer };

/** The status is 0 where a request failed or was given up. */
export interface Answer {
  status: number;
  hasFailed?: boolean;
}

export const commands = new Channel<HookCommand>("omw:command");
export const reports = new Channel<HookReport>("omw:report");
/** The address of a script's request that failed. The page's timings do not tell that from one that it gave up. */
export const failures = new Channel<string>("omw:failure");
export const hookStatus = new Question<HookStatus>("omw:status");

/** Dispatched on the document with the JSON of a `Routed`. The hooks cancel it if they know the request. */
export const ROUTED = "omw:routed";

export interface Routed {
  method: string;
  url: string;
  status: number;
  headers: Record<string, string>;
  /** Base64. */
  body: string;
}
