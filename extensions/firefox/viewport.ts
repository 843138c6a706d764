// Firefox has no device emulation for extensions. A tab that has a window to itself can be given a size by that window.

import { sessionWindows } from "../background/command/tab-strip.ts";
import { isManaged } from "../background/storage/settings.ts";
import type { Device, Tab } from "../background/tab/tab.ts";
import { Failure } from "../shared/failure.ts";
import { Deadline, sleep } from "../shared/time.ts";
import { browser } from "./browser.ts";

const USUAL = { width: 1280, height: 720 };
/** A window manager takes its time, and may never grant the size. */
const RESIZE_MS = 2000;
const LOOK_MS = 30;

export async function resizeFor(tab: Tab, device: Device): Promise<string | undefined> {
  const windowId = await ownWindow(tab);
  const size = (): Promise<chrome.tabs.Tab> => chrome.tabs.get(tab.id);
  const before = await size();
  const width = device.width === 0 ? USUAL.width : (device.width ?? before.width ?? 0);
  const height = device.height === 0 ? USUAL.height : (device.height ?? before.height ?? 0);
  let now = before;
  for (const patience = new Deadline(RESIZE_MS); now.width !== width || now.height !== height; now = await size()) {
    if (!patience.left)
      throw new Failure(
        "unsupported",
        `Firefox's window gives a viewport of ${now.width}×${now.height}, not ${width}×${height}`,
        "use Chrome for that size",
      );
    const [outer, inner] = await Promise.all([chrome.windows.get(windowId), size()]);
    const border = {
      width: (outer.width ?? 0) - (inner.width ?? 0),
      height: (outer.height ?? 0) - (inner.height ?? 0),
    };
    // A tab that is larger than its window has yet to follow a change.
    if (border.width >= 0 && border.height >= 0)
      await chrome.windows.update(windowId, { width: width + border.width, height: height + border.height });
    await sleep(LOOK_MS);
  }
  await tab.frames.connected[0]?.page.action.tick();
  return device.userAgent ? "Firefox has only the device's size: not its pixel ratio, touch or user agent" : undefined;
}

/** A popup, since an ordinary window is never as narrow as a phone. */
async function ownWindow(tab: Tab): Promise<number> {
  const { windowId } = await chrome.tabs.get(tab.id);
  const { type, incognito, tabs = [] } = await chrome.windows.get(windowId, { populate: true });
  if (tabs.length === 1 && type === "popup") return windowId;
  if (!isManaged && !(tabs.length === 1 && sessionWindows.has(windowId))) {
    const cause = "in Firefox a viewport's size takes a window of its own, which would take the person's keyboard";
    throw new Failure("unsupported", cause, "open the page with window_new first, if they can spare it");
  }
  const successorTabId = tabs.find(({ active, id }) => active && id !== tab.id)?.id;
  const { id = -1 } =
    (await tab.attention.showBy(async () => {
      // A background tab that is moved may stay hidden in its new window, and then keeps its old size.
      await browser.tabs.update(tab.id, { active: true, successorTabId });
      return chrome.windows.create({ tabId: tab.id, type: "popup", incognito });
    })) ?? {};
  sessionWindows.add(id);
  return id;
}
