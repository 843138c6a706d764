// Letting frames pass, and telling whether they brought anything.

import { platform } from "../dom/platform.ts";
import type { Mutations } from "./mutations.ts";

interface Passing {
  readonly over: Promise<void>;
  /** Where the page stood as the frame began. */
  mark: number | undefined;
}

export class FrameWait {
  private afterInput: Passing | undefined;

  constructor(private readonly mutations: Mutations) {}

  /** A browser draws as soon as it has handled input, which is before the background could ask to wait for that. */
  heardInput(): void {
    const { onFrame } = platform;
    if (!onFrame || (this.afterInput && this.afterInput.mark === undefined)) return;
    // Asked for ahead of the page's own listeners, it runs ahead of what they leave for the frame.
    onFrame(() => {
      passing.mark = this.mutations.mark;
    });
    const passing: Passing = { over: platform.nextFrame(), mark: undefined };
    // A frame out of view gets no frames, and its wait ends by a timer.
    void passing.over.then(() => {
      passing.mark ??= this.mutations.mark;
    });
    this.afterInput = passing;
  }

  forgetInput(): void {
    this.afterInput = undefined;
  }

  /** Whether a frame brought a mutation: the one that followed the last input if that will do, else the next. */
  async frame(sinceInput: boolean): Promise<boolean> {
    const asked = this.mutations.mark;
    const passing = sinceInput ? this.afterInput : undefined;
    this.afterInput = undefined;
    await (passing?.over ?? platform.nextFrame());
    return this.mutations.settle(Math.min(asked, passing?.mark ?? asked));
  }
}
