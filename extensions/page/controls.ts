// The part of the engine that checks, changes and reads back the held control.

import { Failure } from "../shared/failure.ts";
import { platform } from "./dom/platform.ts";
import { focusedElement } from "./dom/tree.ts";
import { requireEnabled } from "./input/aim.ts";
import { asSelect, choose, isFileInput, needsToggle, optionsFor, requireRoomForFiles } from "./input/choices.ts";
import * as entry from "./input/text-entry.ts";
import { mention } from "./locate/locate.ts";
import { copiedText, editorAround, isEditorInput, offerPaste } from "./semantics/editors.ts";
import { isSecret } from "./semantics/secrets.ts";
import { checkedState, isField, isReadOnly, takesText } from "./semantics/states.ts";
import { Holder } from "./target.ts";

export class Controls extends Holder {
  // Text entry

  planEntry(value: string): entry.EntryPlan {
    return entry.planEntry(this.held, value);
  }

  focus(then: "select" | "caret"): void {
    const hadFocus = focusedElement() === this.held;
    entry.takeFocus(this.held);
    if (then === "select") entry.selectContents(this.held);
    else if (!hadFocus) entry.moveCaretToEnd(this.held);
  }

  setValue(value: string): void {
    if (isField(this.held)) this.held.value = value;
    entry.announceEdit(this.held);
  }

  takesPaste(): boolean {
    return takesText(this.held) || editorAround(this.held);
  }

  paste(text: string): boolean {
    return offerPaste(this.held, text);
  }

  copied(): string | undefined {
    return copiedText(this.held);
  }

  /** Refuses typing that the held element could not take. */
  planTyping(length: number): { before: string; secret: boolean; checkable: boolean } {
    const field = this.held;
    entry.requireWritable(field);
    if (isField(field) && !isEditorInput(field) && field.maxLength !== 1) {
      // One-character boxes pass the focus on as they fill.
      entry.requireRoom(field, field.value.length - ((field.selectionEnd ?? 0) - (field.selectionStart ?? 0)) + length);
    }
    return { before: entry.textIn(field), secret: isSecret(field), checkable: !isEditorInput(field) };
  }

  readText(): { text: string; secret: boolean; focused: boolean } {
    const field = this.heldOrRedrawn ?? this.held;
    return { text: entry.textIn(field), secret: isSecret(field), focused: focusedElement() === field };
  }

  // Choices

  planChoice(wanted: string[]): string[] {
    return optionsFor(asSelect(this.held), wanted).map((option) => option.value);
  }

  choose(wanted: string[]): void {
    const select = asSelect(this.held);
    platform.focus(select);
    choose(select, optionsFor(select, wanted));
  }

  readChoice(): { values: string[]; multiple: boolean } {
    const select = asSelect(this.heldOrRedrawn ?? this.held);
    return { values: [...select.selectedOptions].map((option) => option.value), multiple: select.multiple };
  }

  needsToggle(wanted: boolean): boolean {
    const needed = needsToggle(this.held, wanted);
    if (needed && isReadOnly(this.held)) throw new Failure("element_disabled", `${mention(this.held)} is read-only`);
    return needed;
  }

  readChecked(): boolean | "mixed" {
    return checkedState(this.heldOrRedrawn ?? this.held);
  }

  holdsFileInput(fileCount: number): boolean {
    if (!isFileInput(this.held)) return false;
    requireEnabled(this.held);
    requireRoomForFiles(this.held, fileCount);
    return true;
  }
}
