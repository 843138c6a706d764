// Working a widget that opens a popup: pressing its parts, typing into them, and leaving it closed.

import { hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { parseChord } from "../../shared/keys.ts";
import { parseSelector } from "../../shared/selector.ts";
import type { InputAction } from "../command/act.ts";
import { giveFocus, insertText, press } from "../command/keyboard.ts";
import { approach, click } from "../command/pointer.ts";
import { holding } from "../command/targets.ts";
import type { Frame, RemoteEngine } from "../tab/engine-port.ts";

/** A part that has just been seen needs only to stop moving. */
const PART_MS = 1500;

export class Popup {
  readonly page: RemoteEngine["widgets"];

  constructor(
    readonly action: InputAction,
    readonly frame: Frame,
  ) {
    this.page = frame.leasing(2).widgets;
  }

  /** Whether the input has taken the page elsewhere. */
  get hasLeft(): boolean {
    return this.frame.gone || this.action.events.hasLeft;
  }

  async click(ref: string, waitMs = PART_MS): Promise<void> {
    const target = { selector: parseSelector(ref), waitMs, mustBeEnabled: true };
    // A widget often redraws on the press. Reading it back tells whether that worked.
    await click(this.action, await approach(this.action, target), 1, {}, target).catch((error) => {
      if (!this.action.events.notices.takeSlip()) throw error;
    });
  }

  async key(name: string): Promise<void> {
    await press(this.action, this.frame, parseChord(name));
    await this.action.settle();
  }

  async replaceText(ref: string, text: string): Promise<void> {
    const { action, frame } = this;
    const { text: before } = await holding(action.tab, parseSelector(ref), undefined, ({ page }) =>
      page.controls.readText(),
    );
    // In an empty field, Backspace would remove the last choice.
    if (!text && !before) return;
    await giveFocus(action, frame, "select");
    await (text ? insertText(action, frame, text) : press(action, frame, parseChord("Backspace")));
    await action.settle();
  }

  async close(): Promise<void> {
    const { isInDialog } = await this.page.opener();
    const blur = async (): Promise<void> => {
      await this.action.send(() => this.page.blur());
      await this.action.settle();
    };
    const toggle = async (ref?: string): Promise<void> => {
      if (ref)
        await this.click(ref, 0).catch(
          (error) => hasCode(error, "element_covered", "element_hidden") || Promise.reject(error),
        );
    };
    const pressEscape = (): Promise<void> => this.key("Escape");
    for (const attempt of isInDialog ? [blur, toggle, pressEscape] : [pressEscape, blur, toggle]) {
      const { isOpen, ref } = await this.page.opener();
      if (!isOpen) return;
      await attempt(ref);
    }
  }

  /** If the work fails, the widget gets its old text back and is closed. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (this.action.command.dispatched && !this.hasLeft) await this.restore().catch(ignoreUnreachable);
      throw error;
    } finally {
      this.page.endChoosing().catch(ignoreUnreachable);
    }
  }

  private async restore(): Promise<void> {
    const { ref, text, textBefore } = await this.page.opener();
    if (ref && text !== textBefore) await this.replaceText(ref, textBefore);
    await this.close();
  }
}
