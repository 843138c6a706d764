import { nextTask, type Platform } from "../../page/dom/platform.ts";
import { browser } from "../browser.ts";
import { hookStatus, tellHooks } from "../channel.ts";
import { asPage } from "./as-page.ts";
import { moveFocus, reportFocus } from "./focus.ts";

/** How often a request that the action began is looked in on. */
const REQUEST_MS = 5;
/** The background gives up on a page after a second, so no more is of use. */
const REQUEST_LOOKS = 200;

/** This tab's timers may be throttled; the background's are not. */
async function pause(milliseconds: number): Promise<void> {
  await chrome.runtime.sendMessage({ pause: milliseconds });
}

export const firefoxPlatform: Platform = {
  shadowRoot: (element) => (element as Element & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot,

  frameId: (element) => browser.runtime.getFrameId(element),

  isDeparting: () => hookStatus().departing,

  // Firefox does not mark a download as one, but data made in the page is hardly ever anything else.
  isDownload: ({ downloadRequest, destination }) => downloadRequest !== null || /^(blob|data):/.test(destination.url),

  async nextFrame() {
    await nextTask();
    for (let looks = 0; looks < REQUEST_LOOKS && hookStatus().requests > 0; looks++) await pause(REQUEST_MS);
    const { timerIn } = hookStatus();
    if (timerIn) await pause(timerIn + 1);
    tellHooks({ tick: true });
    await nextTask();
    reportFocus();
  },

  catchUp: () => tellHooks({ tick: true }),

  focus: moveFocus,

  scrolled(pane) {
    const isPage = pane === document.scrollingElement;
    if (document.hidden) (isPage ? document : pane).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  },

  clipboardEvent(type, data) {
    // Firefox ignores a `clipboardData` option, and makes its own.
    const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
    for (const [format, text] of Object.entries(data)) asPage(event).clipboardData?.setData(format, text);
    return event;
  },
};
