// Notes, as a command runs, what a recording of it needs: its refs as selectors, its frame, and what must stay secret.

import { type CommandMessage, catalog, type Trace, type Traits } from "../../protocol.gen.ts";
import { parseChords, textOf } from "../../shared/keys.ts";
import { MASK } from "../../shared/masker.ts";
import type { Selector } from "../../shared/selector.ts";
import { atMost } from "../../shared/time.ts";
import { type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import { BUSY_FRAME_MS } from "../tab/frame-tree.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";

const underWay = new WeakMap<Session, Tracer>();

export function tracerOf(tab: Tab): Tracer | undefined {
  return underWay.get(tab.session);
}

export class Tracer {
  /** What the secret field that the command holds is for. */
  private secretField: string | undefined;
  /** The selector that stands for each ref; empty if the page could make none. */
  private readonly selectors = new Map<string, string>();
  private readonly framePaths = new Map<Frame, string[]>();
  private readonly used = new Set<Frame>();
  private selected: Frame | undefined;

  constructor(
    private readonly message: CommandMessage,
    private readonly session: Session,
  ) {}

  /** Follows a command on a page. A session runs one of those at a time. */
  async follow(tab: Tab): Promise<void> {
    underWay.set(this.session, this);
    if (tab.frames.selected === MAIN_FRAME || catalog[this.message.action].scope !== "frame") return;
    const locateSelected = async (): Promise<void> => {
      this.selected = await tab.frames.current();
      await this.locate(this.selected);
    };
    await atMost(BUSY_FRAME_MS, locateSelected());
  }

  needs({ source }: Selector): boolean {
    return !this.selectors.has(source);
  }

  /** Notes the frame that a selector searches, and the selector that stands for it if it is a ref. */
  async found({ source }: Selector, frame: Frame, lasting?: string): Promise<void> {
    if (lasting !== undefined) this.selectors.set(source, lasting);
    this.used.add(frame);
    await this.locate(frame);
  }

  holds(secretField: string | undefined): void {
    this.secretField ??= secretField;
  }

  /** Done before any input, which may remove the frame. */
  private async locate(frame: Frame): Promise<void> {
    if (this.framePaths.has(frame)) return;
    const { frames } = frame.tab;
    const path: string[] = [];
    for (let seat = await frames.seatOf(frame); seat; seat = await frames.seatOf(seat.parent)) {
      const selector = await seat.parent.page.target.frameSelector(seat.token);
      if (!selector) return;
      path.unshift(this.session.masker.mask(selector));
    }
    this.framePaths.set(frame, path);
  }

  /** Stops following. */
  end(): void {
    if (underWay.get(this.session) === this) underWay.delete(this.session);
  }

  /** The trace of a command that succeeded. */
  result(): Trace {
    const { holds } = catalog[this.message.action];
    const args: Record<string, string> = {};
    for (const [name, given] of Object.entries(this.message.args)) {
      if (typeof given !== "string") continue;
      const lasting = holds[name] === "selector" ? this.selectors.get(given.trim()) : undefined;
      const recorded = this.withoutSecrets(holds[name], lasting || given);
      if (recorded !== given) args[name] = recorded;
    }
    const frames = this.used.size || !this.selected ? [...this.used] : [this.selected];
    const paths = frames.map((frame) => this.framePaths.get(frame));
    const obstacle = paths.includes(undefined)
      ? "its frame could not be named"
      : this.message.action === "drag" && new Set(paths.map(String)).size > 1
        ? "it drags from one frame to another"
        : undefined;
    return { args, frame: paths.at(-1), field: this.secretField, obstacle };
  }

  private withoutSecrets(content: Traits["holds"][string] | undefined, given: string): string {
    const { masker } = this.session;
    if (content === "keys") return this.secretField && typesCharacter(given) ? MASK : given;
    if (content === "value" && given && (this.secretField || masker.knows(given))) return MASK;
    if (content === "typing" || content === "text") {
      // After Tab or Enter, the text may go to a field that nobody has looked at.
      const movesOn = content === "typing" ? given.search(/[\t\r\n]/) : -1;
      const isSecret = (run: string, at: number): boolean =>
        this.secretField !== undefined || masker.knows(run) || (movesOn >= 0 && at > movesOn);
      return given.replace(/[^\t\r\n]+/g, (run, at: number) => (isSecret(run, at) ? MASK : masker.mask(run)));
    }
    return masker.mask(given);
  }
}

function typesCharacter(chords: string): boolean {
  return parseChords(chords).some(({ key, modifiers }) => /^[^\t\r\n]/.test(textOf(key, modifiers)));
}
