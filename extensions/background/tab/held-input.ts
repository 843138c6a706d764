// Where a tab's pointer is, and which buttons and keys stay down between actions.

import { logFault } from "../../shared/faults.ts";
import type { Point } from "../../shared/geometry.ts";
import type { Button, KeyStep, MouseStep } from "../../shared/input-steps.ts";
import { type Chord, isModifier, type Key, keyNamed, type Modifier, underShift } from "../../shared/keys.ts";

export interface Held {
  pointer: Point;
  buttons: Button[];
  modifiers: Modifier[];
}

export interface Grip {
  button?: Button;
  modifiers?: Modifier[];
}

export type Motion = Pick<MouseStep, "type"> & Partial<Pick<MouseStep, "clicks" | "delta" | "hurried">>;

export class HeldInput {
  private readonly held: Held;
  private releasing: Promise<unknown> = Promise.resolve();

  constructor(
    saved: Partial<Held> | undefined,
    private readonly onChange: () => void,
  ) {
    this.held = { pointer: { x: 0, y: 0 }, buttons: [], modifiers: [], ...saved };
  }

  /** Resolves once a drag that outlasted its command has let go of the button. */
  get released(): Promise<unknown> {
    return this.releasing;
  }

  releaseBy(work: Promise<unknown>): void {
    this.releasing = work.catch(logFault);
  }

  get pointer(): Point {
    return this.held.pointer;
  }

  get isPressed(): boolean {
    return this.held.buttons.length > 0;
  }

  /** The pointer's place matters only while a button is down. */
  saved(): Partial<Held> {
    const { buttons, modifiers } = this.held;
    return this.isPressed ? { ...this.held } : { buttons, modifiers };
  }

  mouseSteps(at: Point, motions: Motion[], { button = "left", modifiers = [] }: Grip): MouseStep[] {
    const { held } = this;
    const wasPressed = this.isPressed;
    held.pointer = at;
    const steps = motions.map(({ type, clicks = type === "down" || type === "up" ? 1 : 0, ...rest }): MouseStep => {
      if (type === "down" || type === "up") held.buttons = after(held.buttons, type, button);
      return {
        type,
        button,
        held: held.buttons,
        modifiers: [...new Set([...held.modifiers, ...modifiers])],
        clicks,
        ...rest,
      };
    });
    if (wasPressed || this.isPressed) this.onChange();
    return steps;
  }

  keyStep(type: KeyStep["type"], key: Key): KeyStep {
    const { held } = this;
    if (isModifier(key.key)) {
      held.modifiers = after(held.modifiers, type, key.key);
      this.onChange();
    }
    const { modifiers } = held;
    if (modifiers.includes("Shift")) return { type, key: underShift(key), modifiers };
    return { type, key, modifiers: key.shifted ? [...modifiers, "Shift"] : modifiers };
  }

  chordSteps({ modifiers, key }: Chord): KeyStep[] {
    const keys = [...modifiers.filter((modifier) => !this.held.modifiers.includes(modifier)).map(keyNamed), key];
    return [
      ...keys.map((each) => this.keyStep("down", each)),
      ...keys.toReversed().map((each) => this.keyStep("up", each)),
    ];
  }
}

function after<Name>(down: Name[], type: "down" | "up", name: Name): Name[] {
  const others = down.filter((each) => each !== name);
  return type === "down" ? [...others, name] : others;
}
