// Messages between the content script and the hooks in the page's world. They travel as DOM events, which arrive at
// once. The page can read and forge them, so they carry nothing that it does not already control.

import { dispatchOn, listenOn } from "../page/main-world/natives.ts";
import type { ConsoleEntry, Dialog } from "../protocol.gen.ts";
import type { DialogAnswer } from "../shared/input-steps.ts";

export type HookCommand =
  /** Whether a session holds the tab. Reports are kept until one does. */
  | { held: boolean }
  /** How the action under way answers dialogs; null when it is over. */
  | { acting: DialogAnswer | null }
  | { recording: boolean }
  /** Runs the frame callbacks and timers that are due. */
  | { tick: true }
  | { status: true };

export interface HookStatus {
  /** Whether one of the page's callbacks is running. Seen from another task, it means that a dialog is open. */
  running: boolean;
  /** Whether the page is in a synchronous request, which holds its script just as a dialog does. */
  sending: boolean;
  departing: boolean;
  /** Requests that the action began and that have no answer yet. */
  requests: number;
  /** Milliseconds until a timer that is about to fire does. */
  timerIn?: number;
}

type PageEvent = { dialog: Dialog } | { popupBlocked: true };
export type DriverReport = PageEvent | { open: string } | { entries: ConsoleEntry[]; dropped: number };
export type HookReport = PageEvent | { console: ConsoleEntry } | { status: HookStatus };

const COMMAND = "omw:command";
const REPORT = "omw:report";
/** Dispatched on the element that the page gave the pointer to, with whether it still has it. */
export const CAPTURE = "omw:capture";

// Taken before the page can replace them.
const { parse, stringify } = JSON;

function send(type: string, message: HookCommand | HookReport): void {
  dispatchOn(document, new CustomEvent(type, { detail: stringify(message) }));
}

function listen<Message>(type: string, listener: (message: Message) => void, signal?: AbortSignal): void {
  listenOn(document, type, (event) => listener(parse((event as CustomEvent<string>).detail)), { signal });
}

export const tellHooks = (command: HookCommand): void => send(COMMAND, command);
export const tellContent = (report: HookReport): void => send(REPORT, report);
export const onCommand = (listener: (command: HookCommand) => void): void => listen(COMMAND, listener);
export const onReport = (listener: (report: HookReport) => void, signal: AbortSignal): void =>
  listen(REPORT, listener, signal);

export function hookStatus(): HookStatus {
  let status: HookStatus = { running: false, sending: false, departing: false, requests: 0 };
  const asked = new AbortController();
  onReport((report) => {
    if ("status" in report) ({ status } = report);
  }, asked.signal);
  tellHooks({ status: true });
  asked.abort();
  return status;
}
