// A background tab gets no frames, and drops input while reporting success. Emulated focus makes it take input, and a
// screencast, however small, makes it paint. A tab that is left alone gives up one after the other, and then the debugger.

import { AWAKE_MS } from "../background/tab/driver.ts";
import type { Tab } from "../background/tab/tab.ts";
import { Failure, ignoreUnreachable } from "../shared/failure.ts";
import { atMost } from "../shared/time.ts";
import type { Debugger } from "./debugger.ts";

export const SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 } as const;
const SIZELESS_MS = 2500;
/** Longer than a model's turn, since losing the focus closes menus and commits the field that the agent is in. */
const FOCUSED_MS = 60_000;
/** The logs stop with the debugger, so it stays through an edit and a build. */
const ATTACHED_MS = 300_000;
const RETURN_MS = 500;

export class Wakefulness {
  private awake: Promise<unknown> | undefined;
  private sizeless = false;
  private idle: ReturnType<typeof setTimeout> | undefined;
  private resting: ReturnType<typeof setTimeout> | undefined;
  private rest: "none" | "unfocused" | "detached" = "none";

  constructor(
    private readonly cdp: Debugger,
    private readonly tab: Tab,
  ) {
    cdp.onEverySession(async (session) => session ?? this.focus());
    cdp.onDetach(() => {
      clearTimeout(this.idle);
      clearTimeout(this.resting);
      this.awake = undefined;
      if (this.rest === "unfocused") this.rest = "detached";
    });
  }

  /** Call for each command, also one that only reads. */
  async use(): Promise<void> {
    const { rest } = this;
    if (rest !== "none")
      await atMost(RETURN_MS, (rest === "detached" ? this.cdp.attach() : this.focus()).catch(ignoreUnreachable));
    else if (this.cdp.isAttached) this.restLater();
  }

  private focus(): Promise<void> {
    this.rest = "none";
    this.restLater();
    return this.cdp.send("Emulation.setFocusEmulationEnabled", { enabled: true });
  }

  private restLater(): void {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      if (this.tab.events) return this.restLater();
      this.rest = "unfocused";
      this.cdp.send("Emulation.setFocusEmulationEnabled", { enabled: false }).catch(ignoreUnreachable);
      this.resting = setTimeout(() => this.detachIfUnneeded(), ATTACHED_MS - FOCUSED_MS);
    }, FOCUSED_MS);
  }

  /** Chrome's debugging bar goes when the last tab is detached. */
  private detachIfUnneeded(): void {
    const { device, dialog, logs, session } = this.tab;
    if (
      device ||
      dialog ||
      logs.started.length ||
      session.preset.name !== "none" ||
      session.state.routes?.length ||
      this.cdp.holdsRawState
    )
      return;
    this.rest = "detached";
    this.cdp.suspend();
  }

  async wake(): Promise<void> {
    await this.cdp.attach();
    if (this.rest !== "none") await this.focus();
    this.restLater();
    this.awake ??= Promise.all([this.cdp.send("Page.startScreencast", SCREENCAST), this.giveSize()]).catch((error) => {
      this.awake = undefined;
      throw error;
    });
    this.sleepLater();
    await this.awake;
  }

  /** A tab that was unloaded, and has not been shown since, has no size to lay its page out in. */
  private async giveSize(): Promise<void> {
    const { width: own, windowId } = await chrome.tabs.get(this.tab.id);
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

  /** For a tab that the debugger cannot wake. */
  async requireThawed(): Promise<void> {
    if (!(await chrome.tabs.get(this.tab.id)).frozen) return;
    const cause = "Chrome has frozen this tab, and another extension's frame in it keeps omw from waking it";
    throw new Failure("debugger_unavailable", cause, "use switch_tab with focus");
  }

  /** Fails where a picture would never come. */
  async requireDrawable(): Promise<void> {
    if (this.sizeless) await this.drawn();
  }

  private sleepLater(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => {
      if (this.tab.events) return this.sleepLater();
      this.awake = undefined;
      this.cdp.send("Page.stopScreencast").catch(ignoreUnreachable);
    }, AWAKE_MS);
  }
}
