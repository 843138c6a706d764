// Where the document is, how far it has loaded, and whether it answers.
import { nextTask, platform } from "./platform.ts";

interface PageInfo {
  url: string;
  /** A blank document has that of the page that made it. */
  origin: string;
  title: string;
  readyState: DocumentReadyState;
  /** Whether a script cut loading short by going elsewhere. */
  interrupted: boolean;
  status?: number;
  /** Whether all of the document has arrived, and its deferred scripts have run. */
  parsed: boolean;
  contentType: string;
}

export function info(): PageInfo {
  const { title, readyState } = document;
  const interrupted =
    platform.isDeparting?.() ?? (readyState === "complete" && navigationTiming()?.domContentLoadedEventStart === 0);
  return {
    url: location.href,
    origin: window.origin,
    title,
    readyState,
    interrupted,
    parsed: isParsed(),
    contentType: document.contentType,
    status: navigationTiming()?.responseStatus || undefined,
  };
}

/** The ready state turns "interactive" before deferred scripts have run, so it cannot tell. */
function isParsed(): boolean {
  return document.readyState === "complete" || Boolean(navigationTiming()?.domContentLoadedEventStart);
}

export async function loaded(state: "domcontentloaded" | "load"): Promise<void> {
  while (state === "load" ? document.readyState !== "complete" : !isParsed()) {
    await new Promise((resolve) => {
      for (const type of ["DOMContentLoaded", "readystatechange"])
        document.addEventListener(type, resolve, { once: true });
    });
  }
  // The page's own listeners for the event run first.
  await nextTask();
}

export async function infoWhenLoaded(): Promise<PageInfo> {
  await loaded("load");
  return info();
}

/** Never resolves while a dialog or a script holds the page: a window's own messages wait for it. */
export function responds(): Promise<void> {
  const probe = `omw:responds ${Math.random()}`;
  return new Promise((resolve) => {
    const hear = (event: MessageEvent): void => {
      if (event.data !== probe) return;
      event.stopImmediatePropagation();
      removeEventListener("message", hear, true);
      resolve();
    };
    addEventListener("message", hear, true);
    postMessage(probe, "*");
  });
}

export function frameName(): string {
  return window.name;
}

function navigationTiming(): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}
