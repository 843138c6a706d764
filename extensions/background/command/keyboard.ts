// The keyboard: chords and text as key events, with the modifiers that are held between actions.

import type { KeyStep } from "../../shared/input-steps.ts";
import { type Chord, editCommand, isModifier, type Key, keyNamed, underShift } from "../../shared/keys.ts";
import type { Frame } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import type { InputAction } from "./act.ts";

export function keyStep(tab: Tab, type: KeyStep["type"], key: Key): KeyStep {
  const name = key.key;
  if (isModifier(name))
    tab.heldModifiers = [...tab.heldModifiers.filter((held) => held !== name), ...(type === "down" ? [name] : [])];
  const modifiers = tab.heldModifiers;
  if (modifiers.includes("Shift")) return { type, key: underShift(key), modifiers };
  return { type, key, modifiers: key.shifted ? [...modifiers, "Shift"] : modifiers };
}

export function chordSteps(tab: Tab, { modifiers, key }: Chord): KeyStep[] {
  const keys = [...modifiers.filter((modifier) => !tab.heldModifiers.includes(modifier)).map(keyNamed), key];
  return [
    ...keys.map((each) => keyStep(tab, "down", each)),
    ...keys.toReversed().map((each) => keyStep(tab, "up", each)),
  ];
}

export async function sendKeys(action: InputAction, frame: Frame, steps: KeyStep[]): Promise<void> {
  const usesClipboard = steps.some(
    ({ type, key, modifiers }) => type === "down" && /copy|cut|paste/.test(editCommand(key, modifiers) ?? ""),
  );
  if (usesClipboard) action.command.requireScripts("a clipboard chord");
  await action.send(() => action.tab.driver.input.keys(frame, steps));
}

export function press(action: InputAction, frame: Frame, chord: Chord): Promise<void> {
  return sendKeys(action, frame, chordSteps(action.tab, chord));
}
