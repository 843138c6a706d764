// What the page said of one action's input.

import type { LastPage } from "../../page/changes/surroundings.ts";
import type { Mishap, Notice } from "../../page/input/input-monitor.ts";
import type { Prompt } from "../../page/main-world/prompts.ts";

export class ActionNotices {
  private readonly all: Notice[] = [];

  add(notice: Notice): void {
    this.all.push(notice);
  }

  get hasBegun(): boolean {
    return this.all.some((notice) => "began" in notice);
  }

  heard(...types: string[]): boolean {
    return this.all.some((notice) => "heard" in notice && types.includes(notice.heard));
  }

  get sawChooser(): boolean {
    return this.all.some((notice) => "chooser" in notice);
  }

  get prompts(): Prompt[] {
    return this.all.flatMap((notice) => ("prompt" in notice ? notice.prompt : []));
  }

  get copied(): string | undefined {
    return this.all.findLast((notice) => "copied" in notice)?.copied;
  }

  get keptDraft(): string | undefined {
    return this.all.find((notice) => "keptDraft" in notice)?.keptDraft;
  }

  get lastPage(): LastPage {
    return this.all.find((notice) => "lastPage" in notice)?.lastPage ?? [];
  }

  /** What kept a press from its element, if anything did. */
  get mishap(): Mishap | undefined {
    return this.all.find((notice) => "mishap" in notice);
  }

  /** Whether a press was not sent because it would have missed. Forgets that, since the next aim starts afresh. */
  takeUnsentPress(): boolean {
    const at = this.all.findIndex((notice) => "mishap" in notice && notice.mishap === "unsent");
    return at >= 0 && this.all.splice(at, 1).length > 0;
  }

  /** Whether a press landed, and cost its element the click. Forgets that. */
  takeSlip(): boolean {
    const at = this.all.findIndex((notice) => "mishap" in notice && notice.mishap === "slipped");
    return at >= 0 && this.all.splice(at, 1).length > 0;
  }
}
