// The boundary between shared code and a browser. Each browser implements these; nothing else differs.

import type { Geometry } from "../../page/read/picture.ts";
import type { CdpArgs, HistoryEntry, SaveAsPdfArgs } from "../../protocol.gen.ts";
import type { FileText } from "../../shared/file-text.ts";
import type { Box, Point } from "../../shared/geometry.ts";
import type { DialogAnswer, KeyStep, MouseStep } from "../../shared/input-steps.ts";
import type { Browser } from "../connection/link.ts";
import type { Route } from "../logs/routes.ts";
import type { Settings } from "../storage/settings.ts";
import type { ActionEvents } from "./action-events.ts";
import type { Frame } from "./engine-port.ts";
import type { Outcome } from "./script.ts";
import type { Device, Tab } from "./tab.ts";

export interface Driver extends Browser {
  /** Whether the browser lets the extension run scripts, given that the person's switch is on. */
  grantsScripts(): boolean;
  /** Why this build of the extension can never run scripts. */
  readonly lacksScripts?: string;
  /** False while the person has turned off access to all websites, in a browser that has such a switch. */
  grantsPages?(): boolean;
  readonly offersRawCDP: boolean;
  /** The settings that start out otherwise in this browser. */
  readonly defaults: Partial<Settings>;
  /** Whether an icon that a page gets after it has loaded stays out of the person's history. */
  readonly forgetsIcons: boolean;
  /** Opens a page for the person to notice, without taking the keyboard. */
  openUnfocused(url: string): Promise<chrome.tabs.Tab | undefined>;
  drive(tab: Tab): TabDriver;
  /** Options that make the cookies API cover all of a store. */
  readonly cookieScope: object;
  /** Starts a download with the tab's cookies. Each redirect waits for `admit`, which throws to refuse it. */
  download(
    options: chrome.downloads.DownloadOptions,
    tab: chrome.tabs.Tab | undefined,
    admit: ((url: string) => Promise<void>) | undefined,
    givenUp: AbortSignal,
  ): Promise<Transfer>;
}

export interface Transfer {
  readonly id: number;
  /** The response's Content-Disposition, where the browser does not name the file by it. */
  disposition?: string;
  /** What `admit` threw. */
  refusal?: unknown;
  /** Call once the download has ended. */
  end(): void;
}

/** An animated page costs a tab that paints real CPU time, so it is let go to sleep when no action comes for this long. */
export const AWAKE_MS = 15_000;

/** Reports requests, dialogs, popups and console messages to its `Tab`. */
export interface TabDriver {
  /** Starts listening to the tab. Throws if the browser refuses. */
  attach(): Promise<void>;
  /** Tells of each command, so that a tab that rests while it is left alone comes back. Never fails. */
  use?(): Promise<void>;
  /** Makes a background tab take input and paint. Implies `attach`. */
  wake(): Promise<void>;
  release(): Promise<void>;
  readonly input: Input;
  readonly navigation: Navigation;
  readonly capture: Capture;
  readonly scripts: Scripts;
  readonly dialogs: Dialogs;
  readonly logging: Logging;
  readonly filtering: Filtering;
  /** The text of the file that the tab shows in a viewer of the browser's. Nothing if it is neither a PDF nor text. */
  fileText(url: string): Promise<FileText | undefined>;
  /** Returns what of it the browser left out. */
  emulate(change: Device): Promise<string | undefined>;
  /** Sends a CDP command of the caller's, calling `dispatch` just before. */
  raw?(call: Omit<CdpArgs, "tabId">, dispatch: () => void): Promise<Record<string, unknown>>;
  /** A message from the driver's own part in the page. */
  hear?(message: unknown): void;
}

/** One place, in the coordinates of its own frame and of the top one. */
export interface Spot {
  frame: Frame;
  local: Point;
  top: Point;
}

export interface Input {
  /** Whether all input since `ready` was the browser's own. */
  readonly trusted: boolean;
  /** What that input could not do, if the browser's usual input can. */
  readonly shortfall?: string;
  /** Wakes the tab for an action, which may be one that answers a dialog. */
  ready(answersDialog: boolean): Promise<void>;
  mouse(spot: Spot, steps: MouseStep[]): Promise<void>;
  /** Why a hover that changed nothing may have missed what a real one would show. */
  hoverLimit?(frame: Frame): Promise<string | undefined>;
  /** Ends a native drag without a drop, if one is under way. */
  cancelDrag(frame: Frame): Promise<void>;
  keys(frame: Frame, steps: KeyStep[]): Promise<void>;
  insertText(frame: Frame, text: string): Promise<void>;
}

/** Each call starts a navigation and leaves waiting for it to the caller. */
export interface Navigation {
  /** Where a new HTML page that has logged nothing is once it has loaded, told without the engine. Nothing for any other outcome. */
  plainLoad?(): Promise<{ url: string; title: string } | undefined>;
  /** `first` keeps the blank page that the tab was opened with out of its history. */
  go(url: string, first: boolean, referrer?: string): Promise<void>;
  /** Whether there is such an entry; nothing if the browser does not say. */
  traverse(step: -1 | 1): Promise<boolean | undefined>;
  entries?(): Promise<HistoryEntry[]>;
  /** Whether a navigation's error says only that it was given up. */
  wasAborted(error: string): boolean;
  /** Whether a commit is of a stand-in that the browser shows until the real page comes. */
  isPlaceholder?(url: string): boolean;
  /** Whether one page is replacing another, where the browser refuses scripts meanwhile as if the page were protected. */
  isSwappingPages?(): Promise<boolean>;
  /** Why a page that extensions cannot enter is the browser's error page, where that is committed like any other. */
  errorPageCause?(events: ActionEvents): string | undefined;
}

export interface Shot {
  /** In CSS pixels of the document. */
  area: Box;
  /** Image pixels per CSS pixel. */
  scale: number;
  page: Geometry;
  format: "png" | "jpeg";
  quality: number;
}

export interface Capture {
  /** Base64. */
  picture(shot: Shot): Promise<string>;
  /** Base64 pieces. */
  pdf?(options: SaveAsPdfArgs): AsyncIterable<string>;
}

export interface Scripts {
  /** Runs a script in the page's world. It is one that `scriptFor` made. */
  run(script: string, where: { frame: Frame } | { frameId: number } | { contextId: number }): Promise<Outcome>;
  /** Whether a script sent while the tab navigates is held back, and then run in whatever page comes next. */
  readonly heldByNavigation: boolean;
  contextOf?(frame: Frame): Promise<number | undefined>;
}

export interface Dialogs {
  /** Answers the tab's open dialog. */
  answer(answer: DialogAnswer): Promise<void>;
  /** Asks the page about unsaved work, where the browser would not. A page that objects is reported as a dialog. */
  asksToStay?(): Promise<boolean>;
  /** Tells a frame how the action under way answers dialogs; `undefined` when it is over. */
  expect?(frame: Frame, answer: DialogAnswer | undefined): void;
}

export interface Logging {
  /** Follows the start or the end of one of the tab's logs. */
  update(): Promise<void>;
  /** Whether the browser itself reports the console now, so that the page's own reports are not needed. */
  hearsConsole?(): boolean;
  /** Gets what the browser holds back. */
  flush?(): Promise<void>;
  body(requestId: string): Promise<Uint8Array | undefined>;
}

export interface Filtering {
  /** Has `tab.filter` asked about the tab's requests, in every frame: all of them, or those that the routes may match. */
  intercept(all: boolean, routes: readonly Route[]): Promise<void>;
}

export let driver: Driver;

export function useDriver(chosen: Driver): void {
  driver = chosen;
}
