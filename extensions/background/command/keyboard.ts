// The keyboard: chords and text as key events.

import type { KeyStep } from "../../shared/input-steps.ts";
import { type Chord, editCommand } from "../../shared/keys.ts";
import type { Frame } from "../tab/engine-port.ts";
import type { InputAction } from "./act.ts";

export async function sendKeys(action: InputAction, frame: Frame, steps: KeyStep[]): Promise<void> {
  const usesClipboard = steps.some(
    ({ type, key, modifiers }) => type === "down" && /copy|cut|paste/.test(editCommand(key, modifiers) ?? ""),
  );
  if (usesClipboard) action.command.requireScripts("a clipboard chord");
  await action.send(() => action.tab.driver.input.keys(frame, steps));
}

export function press(action: InputAction, frame: Frame, chord: Chord): Promise<void> {
  return sendKeys(action, frame, action.tab.held.chordSteps(chord));
}
