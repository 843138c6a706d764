// The extension's own small windows, which no page can draw over or click.

import { ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";

/** High enough to keep its buttons in view below Chrome's debugging bar. */
const SIZE = { width: 420, height: 380 };
const MARGIN = 24;

/** Opens a page of the extension in the top right corner of a window. */
export async function openCornerWindow(
  url: string,
  around: Promise<chrome.windows.Window>,
  focused: boolean,
): Promise<chrome.windows.Window | undefined> {
  const { left = 0, top = 0, width = 0 } = (await around.catch(ignoreUnreachable)) ?? {};
  const options = { url, focused, type: "popup" as const, ...SIZE };
  const corner = { left: Math.max(0, left + width - SIZE.width - MARGIN), top: Math.max(0, top) + 4 * MARGIN };
  // Chrome refuses a place that is mostly off the screen.
  const opened = await chrome.windows
    .create({ ...options, ...corner })
    .catch((error) => ignoreRefusal(error) ?? chrome.windows.create(options));
  // A size on the browser's command line outranks the one given at creation.
  await chrome.windows.update(opened?.id ?? -1, SIZE).catch(ignoreRefusal);
  return opened;
}

export async function raiseWindow(windowId: number): Promise<void> {
  const { state } = (await chrome.windows.get(windowId).catch(ignoreUnreachable)) ?? {};
  await chrome.windows
    .update(windowId, { focused: true, ...(state === "minimized" && { state: "normal" }) })
    .catch(ignoreRefusal);
}

export async function goToTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await raiseWindow(tab.windowId);
}
