// Firefox renders no frames for a background tab, so its animations, observers and scroll events stall. A tab that is
// "warmed up" for a switch is rendered without being shown, for two seconds at a time.

import { AWAKE_MS } from "../background/tab/driver.ts";
import type { Tab } from "../background/tab/tab.ts";
import { ignoreRefusal } from "../shared/failure.ts";
import { browser } from "./browser.ts";

/** Warming a tab that is still warm does not prolong it, so this is also the longest gap between frames. */
const REWARM_MS = 100;

export class Wakefulness {
  private warming: ReturnType<typeof setInterval> | undefined;
  private sleepsAt = 0;

  constructor(private readonly tab: Tab) {}

  wake(): void {
    this.sleepsAt = performance.now() + AWAKE_MS;
    if (this.warming) return;
    this.warming = setInterval(() => this.warm(), REWARM_MS);
    this.warm();
  }

  sleep(): void {
    clearInterval(this.warming);
    this.warming = undefined;
  }

  private warm(): void {
    // If the tab moves to another process while it is warming up, Firefox waits for the old one and never warms it again.
    // A blank popup may stay blank, for its opener to write in.
    const { location, openerId } = this.tab;
    const mayMove = location.isNavigating || (location.isFresh && openerId === undefined);
    if (performance.now() > this.sleepsAt && !this.tab.events) this.sleep();
    else if (!mayMove) browser.tabs.warmup(this.tab.id).catch(ignoreRefusal);
  }
}
