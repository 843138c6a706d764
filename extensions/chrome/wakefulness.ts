// A background tab gets no frames, and drops input while reporting success. Emulated focus makes it take input, and a
// screencast, however small, makes it paint.

import { AWAKE_MS } from "../background/tab/driver.ts";
import { Failure, ignoreUnreachable } from "../shared/failure.ts";
import { atMost } from "../shared/time.ts";
import type { Debugger } from "./debugger.ts";

export const SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 } as const;
const SIZELESS_MS = 2500;

export class Wakefulness {
  private awake: Promise<unknown> | undefined;
  private sizeless = false;
  private idle: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly cdp: Debugger,
    private readonly tabId: number,
    private readonly isBusy: () => boolean,
  ) {
    // Focus stays emulated while asleep: losing it would blur the field that the agent is in.
    cdp.onEverySession(async (session) => session ?? cdp.send("Emulation.setFocusEmulationEnabled", { enabled: true }));
    cdp.onDetach(() => {
      clearTimeout(this.idle);
      this.awake = undefined;
    });
  }

  async wake(): Promise<void> {
    await this.cdp.attach();
    this.awake ??= Promise.all([this.cdp.send("Page.startScreencast", SCREENCAST), this.giveSize()]).catch((error) => {
      this.awake = undefined;
      throw error;
    });
    this.sleepLater();
    await this.awake;
  }

  /** A tab that was unloaded, and has not been shown since, has no size to lay its page out in. */
  private async giveSize(): Promise<void> {
    const { width: own, windowId } = await chrome.tabs.get(this.tabId);
    const [{ width = 0, height = 0 } = {}] = own ? [] : await chrome.tabs.query({ windowId, active: true });
    if (!width) return;
    this.sizeless = true;
    await this.cdp.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 0, mobile: false });
  }

  /** Resolves once a frame of the page is on its way to the screen. */
  async drawn(): Promise<void> {
    const shot = this.cdp.send("Page.captureScreenshot", { format: "jpeg", quality: 0 });
    if (await (this.sizeless ? atMost(SIZELESS_MS, shot) : shot)) return;
    const cause = "Chrome unloaded this tab, and gives it no input and no pictures until it has been shown again";
    throw new Failure("restricted_tab", cause, "use switch_tab with focus, or open its address in a task tab");
  }

  /** Fails where a picture would never come. */
  async requireDrawable(): Promise<void> {
    if (this.sizeless) await this.drawn();
  }

  private sleepLater(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => {
      if (this.isBusy()) return this.sleepLater();
      this.awake = undefined;
      this.cdp.send("Page.stopScreencast").catch(ignoreUnreachable);
    }, AWAKE_MS);
  }
}
