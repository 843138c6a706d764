// The activity layer: what the person sees of an agent's work in a tab.

import { lineage } from "../page/dom/tree.ts";
import type { Extras } from "../page/serve.ts";
import { Favicon } from "./favicon.ts";
import { COLOURS } from "./mark.ts";
import { Parts } from "./parts.ts";
import { Reminder } from "./reminder.ts";

export interface Activity {
  session: string;
  working: boolean;
  /** What the action under way is called, if it has a target. */
  verb?: string;
  /** Whether the tab is in front. Nothing moves in one that is not: it would only cost frames. */
  watched: boolean;
  /** Whether the tab's icon may be changed. */
  marksIcon: boolean;
}

/** The layer removes itself unless it is drawn again within this time. */
const LEASE_MS = 75_000;
const GLOW_LINGERS_MS = 600;
const FRAME_LINGERS_MS = 1200;
const FRAME_GAP = 3;
const VERB_HEIGHT = 24;

type TimerName = "lease" | "glow" | "frame";

export class Layer implements Extras {
  private parts: Parts | undefined;
  private reminder: Reminder | undefined;
  private favicon = new Favicon();
  private activity: Activity | undefined;
  private target: Element | undefined;
  /** A target that came before the word of its action. */
  private unmarked: Element | undefined;
  private pulse: Animation | undefined;
  private following = 0;
  private concealed = false;
  private readonly timers = new Map<TimerName, ReturnType<typeof setTimeout>>();

  /** Draws the layer, or with no activity removes it. */
  draw(activity?: Activity): void {
    const wasWorking = this.activity?.working;
    this.activity = activity;
    this.reminder?.remove();
    // An image or an XML document has no place for it.
    if (
      !activity ||
      !(document.documentElement instanceof HTMLElement && document.createElement("div") instanceof HTMLElement)
    ) {
      this.close();
      return;
    }
    this.parts ??= new Parts();
    this.conceal(this.concealed);
    const { host, glow, chip, name, tag, frame, pointer } = this.parts;
    if (!host.isConnected) document.documentElement.append(host);
    this.raise();
    // A browser stores an icon that is there before the page has loaded.
    if (activity.marksIcon && document.readyState === "complete") this.favicon.show();
    if (name.data !== activity.session) [name.data, tag.textContent] = [activity.session, activity.session];
    chip.style.background = matchMedia("(prefers-reduced-transparency: reduce)").matches
      ? COLOURS.dark
      : `${COLOURS.dark}e0`;
    const moves = activity.watched && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (const { style } of [glow, frame, pointer]) style.transition = moves ? "all 180ms ease-out" : "none";
    this.later("lease", LEASE_MS, () => this.close());
    if (activity.working) {
      clearTimeout(this.timers.get("glow"));
      glow.style.opacity = "1";
      if (this.unmarked) this.onTarget(this.unmarked);
      if (moves)
        this.pulse ??= glow.animate(
          { opacity: [1, 0.55] },
          { duration: 900, iterations: Infinity, direction: "alternate" },
        );
    } else if (wasWorking) {
      this.unmarked = undefined;
      this.later("glow", GLOW_LINGERS_MS, () => this.dimGlow());
      this.later("frame", FRAME_LINGERS_MS, () => this.dropFrame());
    }
  }

  /** During a handoff, offers a button. Resolves when the person presses it. */
  offerReturn(label: string): Promise<void> {
    this.reminder?.remove();
    this.reminder = new Reminder(label);
    return this.reminder.pressed;
  }

  /** Takes the layer out of a picture, and puts it back. */
  conceal(concealed: boolean): void {
    this.concealed = concealed;
    if (this.parts) this.parts.stage.style.visibility = concealed ? "hidden" : "visible";
  }

  onTarget(element: Element): void {
    const verb = this.activity?.verb;
    this.unmarked = verb ? undefined : element;
    if (!this.parts || !verb || element === document.body || element === document.documentElement) return;
    const { arrow, tag, frame, pointer } = this.parts;
    const [body, edge] = isOnDark(element) ? [COLOURS.white, COLOURS.dark] : [COLOURS.dark, COLOURS.white];
    Object.assign(arrow.style, { fill: body, stroke: edge });
    Object.assign(tag.style, { background: body, color: edge });
    this.parts.verb.textContent = verb;
    this.target = element;
    clearTimeout(this.timers.get("frame"));
    frame.style.opacity = "1";
    pointer.style.opacity = "1";
    this.follow();
  }

  close(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.dimGlow();
    this.dropFrame();
    this.reminder?.remove();
    this.parts?.host.remove();
    this.parts = undefined;
    this.favicon.restore();
    this.favicon = new Favicon();
  }

  /** The top layer is in order of arrival, so a dialog that opened since would cover the stage. */
  private raise(): void {
    const stage = this.parts?.stage;
    if (!stage || (stage.matches(":popover-open") && !this.isUnderDialog())) return;
    stage.togglePopover(false);
    stage.togglePopover(true);
  }

  private isUnderDialog(): boolean {
    return (
      [...document.getElementsByTagName("dialog")].some((dialog) => dialog.open) || document.fullscreenElement !== null
    );
  }

  private follow(): void {
    cancelAnimationFrame(this.following);
    const box = this.target?.getBoundingClientRect();
    if (!this.parts || !box?.width) return;
    const { frame, verb, pointer } = this.parts;
    Object.assign(frame.style, {
      translate: `${box.x - FRAME_GAP}px ${box.y - FRAME_GAP}px`,
      width: `${box.width + 2 * FRAME_GAP}px`,
      height: `${box.height + 2 * FRAME_GAP}px`,
    });
    verb.style.top = box.y < VERB_HEIGHT + FRAME_GAP ? "calc(100% + 4px)" : `-${VERB_HEIGHT}px`;
    pointer.style.translate = `${box.x + box.width / 2}px ${box.y + box.height / 2}px`;
    if (this.activity?.watched) this.following = requestAnimationFrame(() => this.follow());
  }

  private dimGlow(): void {
    this.pulse?.cancel();
    this.pulse = undefined;
    if (this.parts) this.parts.glow.style.opacity = "0";
  }

  private dropFrame(): void {
    cancelAnimationFrame(this.following);
    this.target = undefined;
    if (this.parts) this.parts.frame.style.opacity = "0";
  }

  private later(name: TimerName, milliseconds: number, work: () => void): void {
    clearTimeout(this.timers.get(name));
    this.timers.set(name, setTimeout(work, milliseconds));
  }
}

/** Judged by the nearest opaque background, or, where there is none, by the text being light. */
function isOnDark(element: Element): boolean {
  const isLight = (colour: string): boolean | undefined => {
    const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    if (alpha < 0.5) return undefined;
    // The lab and lch forms begin with the lightness itself.
    if (!colour.startsWith("rgb")) return red > (colour.startsWith("l") ? 55 : 0.55);
    return 0.299 * red + 0.587 * green + 0.114 * blue > 128;
  };
  const behind = lineage(element)
    .map((at) => isLight(getComputedStyle(at).backgroundColor))
    .find((light) => light !== undefined);
  return behind === undefined ? isLight(getComputedStyle(document.documentElement).color) === true : !behind;
}
