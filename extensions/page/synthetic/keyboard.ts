import type { KeyStep } from "../../shared/input-steps.ts";
import { type Modifier, textOf } from "../../shared/keys.ts";
import { focusedElement } from "../dom/tree.ts";
import { reportFocus } from "./focus.ts";
import { keyDownDefault, keyUpDefault } from "./key-defaults.ts";

/** What key and mouse events have in common. */
export function inputInit(modifiers: Modifier[]): EventModifierInit {
  const has = (modifier: Modifier): boolean => modifiers.includes(modifier);
  return {
    altKey: has("Alt"),
    ctrlKey: has("Control"),
    metaKey: has("Meta"),
    shiftKey: has("Shift"),
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
  };
}

function focused(): Element {
  return focusedElement() ?? document.documentElement;
}

export class Keyboard {
  /** Keys whose `keydown` the page cancelled have no default action when released either. */
  private readonly cancelled = new Set<string>();

  perform(step: KeyStep): void {
    const { key, code, keyCode, location } = step.key;
    const init = {
      ...inputInit(step.modifiers),
      key,
      code,
      location,
    };
    const fire = (type: string, number: number, charCode = 0): boolean =>
      focused().dispatchEvent(new KeyboardEvent(type, { ...init, keyCode: number, which: number, charCode }));
    if (step.type === "up") {
      if (fire("keyup", keyCode) && !this.cancelled.has(code)) keyUpDefault(focused(), step);
      this.cancelled.delete(code);
    } else {
      const charCode = key === "Enter" ? 13 : textOf(step.key, step.modifiers).codePointAt(0);
      const proceeds = fire("keydown", keyCode) && (charCode === undefined || fire("keypress", charCode, charCode));
      reportFocus();
      if (proceeds) keyDownDefault(focused(), step);
      else this.cancelled.add(code);
    }
    reportFocus();
  }
}
