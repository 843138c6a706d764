// Input as the background plans it, and as a driver or the page performs it.

import type { Point } from "./geometry.ts";
import type { Key, Modifier } from "./keys.ts";

export type Button = "left" | "middle" | "right";
/** As in a mouse event's `buttons`. */
export const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };

export interface MouseStep {
  /** A move that need not wait for the next frame. */
  hurried?: boolean;
  type: "move" | "down" | "up" | "wheel";
  button: Button;
  /** The buttons that are down after this step. */
  held: Button[];
  modifiers: Modifier[];
  clicks: number;
  delta?: Point;
}

export interface KeyStep {
  type: "down" | "up";
  key: Key;
  /** The modifiers that are down after this step. */
  modifiers: Modifier[];
}

export interface DialogAnswer {
  accept: boolean;
  promptText?: string;
}
