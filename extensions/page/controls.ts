// The part of the engine that checks, changes and reads back the held control.

import type { UploadFile } from "../protocol.gen.ts";
import { Failure } from "../shared/failure.ts";
import { platform } from "./dom/platform.ts";
import { focusedElement } from "./dom/tree.ts";
import { requireEnabled } from "./input/aim.ts";
import {
  asSelect,
  choose,
  dropFiles,
  isFileInput,
  looksClickable,
  needsToggle,
  optionsFor,
  requireRoomForFiles,
} from "./input/choices.ts";
import * as entry from "./input/text-entry.ts";
import { mention } from "./locate/locate.ts";
import { copiedText, editorAround, isEditorInput, offerPaste } from "./semantics/editors.ts";
import { isSecret } from "./semantics/secrets.ts";
import { checkedState, isField, isReadOnly, takesText } from "./semantics/states.ts";
import type { Target } from "./target.ts";

export interface TypingPlan {
  before: string;
  beside: string;
  hasSelection: boolean;
  secret: boolean;
  checkable: boolean;
  isRich: boolean;
}

export class Controls {
  constructor(private readonly target: Target) {}

  // Text entry

  planEntry(value: string): entry.EntryPlan {
    return entry.planEntry(this.target.element, value);
  }

  focus(then: "select" | "caret"): void {
    const hadFocus = focusedElement() === this.target.element;
    entry.takeFocus(this.target.element);
    if (then === "select") entry.selectContents(this.target.element);
    else if (!hadFocus) entry.moveCaretToEnd(this.target.element);
  }

  setValue(value: string): void {
    if (isField(this.target.element)) this.target.element.value = value;
    entry.announceEdit(this.target.element);
  }

  takesPaste(): boolean {
    return takesText(this.target.element) || editorAround(this.target.element);
  }

  paste(text: string): boolean {
    return offerPaste(this.target.element, text);
  }

  copied(): string | undefined {
    return copiedText(this.target.element);
  }

  /** Refuses typing that the held element could not take. */
  planTyping(length: number): TypingPlan {
    const field = this.target.element;
    entry.requireWritable(field);
    if (isField(field) && !isEditorInput(field) && field.maxLength !== 1) {
      // One-character boxes pass the focus on as they fill.
      entry.requireRoom(field, field.value.length - ((field.selectionEnd ?? 0) - (field.selectionStart ?? 0)) + length);
    }
    const hasSelection =
      focusedElement() === field &&
      (isField(field)
        ? field.selectionStart === null || field.selectionStart !== field.selectionEnd
        : getSelection()?.isCollapsed === false);
    return {
      before: entry.textIn(field),
      beside: entry.textBeside(field),
      hasSelection,
      secret: isSecret(field),
      checkable: !isEditorInput(field),
      isRich: !isField(field),
    };
  }

  /** Keys may also be meant for a select or a button. */
  planTypingIfField(length: number): TypingPlan | undefined {
    return takesText(this.target.element) ? this.planTyping(length) : undefined;
  }

  readText(): { text: string; beside: string; secret: boolean; focused: boolean } {
    const field = this.target.elementOrRedrawn;
    return {
      text: entry.textIn(field),
      beside: entry.textBeside(field),
      secret: isSecret(field),
      focused: focusedElement() === field,
    };
  }

  // Choices

  planChoice(wanted: string[]): string[] {
    return optionsFor(asSelect(this.target.element), wanted).map((option) => option.value);
  }

  choose(wanted: string[]): void {
    const select = asSelect(this.target.element);
    platform.focus(select);
    choose(select, optionsFor(select, wanted));
  }

  readChoice(): { values: string[]; multiple: boolean } {
    const select = asSelect(this.target.elementOrRedrawn);
    return { values: [...select.selectedOptions].map((option) => option.value), multiple: select.multiple };
  }

  needsToggle(wanted: boolean): boolean {
    const needed = needsToggle(this.target.element, wanted);
    if (needed && isReadOnly(this.target.element))
      throw new Failure("element_disabled", `${mention(this.target.element)} is read-only`);
    return needed;
  }

  readChecked(): boolean | "mixed" {
    return checkedState(this.target.elementOrRedrawn);
  }

  /** Returns nothing if the held element takes no drop. With `ifPlain`, also if it looks like something to click. */
  dropFiles(files: UploadFile[], ifPlain: boolean): string[] | undefined {
    const zone = this.target.latest;
    return zone?.isConnected && !(ifPlain && looksClickable(zone)) ? dropFiles(zone, files) : undefined;
  }

  holdsFileInput(fileCount: number): boolean {
    if (!isFileInput(this.target.element)) return false;
    requireEnabled(this.target.element);
    requireRoomForFiles(this.target.element, fileCount);
    return true;
  }
}
