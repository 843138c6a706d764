import { nextTask, type Platform } from "../../page/dom/platform.ts";
import { moveFocus, reportFocus } from "../../page/synthetic/focus.ts";
import { browser } from "../browser.ts";
import { commands, hookStatus } from "../channel.ts";
import { afterFrame } from "../frame-timer.ts";

/** A window that is minimised or covered renders no frames. */
const NO_FRAME_MS = 50;

/** This tab's timers may be throttled; the background's are not. */
async function pause(milliseconds: number): Promise<void> {
  await chrome.runtime.sendMessage({ pause: milliseconds });
}

/** Data that a content script puts in a transfer is hidden from the page. */
function asPage<T extends object>(object: T): T {
  return (object as { wrappedJSObject: T }).wrappedJSObject;
}

export const firefoxPlatform: Platform = {
  shadowRoot: (element) => (element as Element & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot,

  frameId: (element) => browser.runtime.getFrameId(element),

  isDeparting: () => hookStatus.ask()?.departing === true,

  // Firefox does not mark a download as one, but data made in the page is hardly ever anything else.
  isDownload: ({ downloadRequest, destination }) => downloadRequest !== null || /^(blob|data):/.test(destination.url),

  async nextFrame() {
    const rendered = new Promise<boolean>((resolve) => afterFrame(0, () => resolve(true)));
    if (!(await Promise.race([rendered, pause(NO_FRAME_MS)]))) commands.send({ tick: true });
    await nextTask();
    reportFocus();
  },

  catchUp: () => commands.send({ tick: true }),

  focus: moveFocus,

  fileTransfer(files) {
    const transfer = new DataTransfer();
    for (const file of files) asPage(transfer).items.add(file);
    return transfer;
  },

  hasRealInput: false,
  mouseId: 0,
  asPage,
  clipboardEvent(type, data) {
    // Firefox ignores a `clipboardData` option, and makes its own.
    const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
    for (const [format, text] of Object.entries(data)) asPage(event).clipboardData?.setData(format, text);
    return event;
  },
};
