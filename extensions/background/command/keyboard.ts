// The keyboard: chords and text as key events.

import type { ControlKind } from "../../page/target.ts";
import type { Waiting } from "../../protocol.gen.ts";
import type { KeyStep } from "../../shared/input-steps.ts";
import { type Chord, COMPOSING, editCommand } from "../../shared/keys.ts";
import { parseSelector } from "../../shared/selector.ts";
import type { Frame } from "../tab/engine-port.ts";
import type { InputAction } from "./act.ts";
import { tracerOf } from "./replay-trace.ts";
import { aim, holdFocused, holding, inputLost, retryOnNavigation, retryUntilReady } from "./targets.ts";

export async function sendKeys(action: InputAction, frame: Frame, steps: KeyStep[]): Promise<void> {
  const usesClipboard = steps.some(
    ({ type, key, modifiers }) => type === "down" && /copy|cut|paste/.test(editCommand(key, modifiers) ?? ""),
  );
  if (usesClipboard) {
    action.command.requireScripts("a clipboard chord");
    action.tab.session.copied = undefined;
  }
  await action.send(() => action.tab.driver.input.keys(frame, steps));
}

export async function press(action: InputAction, frame: Frame, chord: Chord): Promise<void> {
  const { session, held, driver } = action.tab;
  const { copied } = session;
  if (copied === undefined || editCommand(chord.key, chord.modifiers) !== "paste")
    return sendKeys(action, frame, held.chordSteps(chord));
  // The clipboard holds something of the person's, and not what the page copied for the session.
  await action.send(async () => {
    await driver.input.keys(frame, [held.keyStep("down", COMPOSING), held.keyStep("up", COMPOSING)]);
    await frame.page.target.holdFocused();
    if (!(await frame.page.controls.paste(copied))) await driver.input.insertText(frame, copied);
  });
}

/** Waits for the element, checks it, and only then gives it the focus. With no selector, takes what has the focus. */
export async function focusOn<Plan>(
  action: InputAction,
  { selector, waitMs }: Waiting & { selector?: string },
  kind: ControlKind | undefined,
  plan: (frame: Frame) => Promise<Plan>,
  then: "select" | "caret" = "caret",
): Promise<[Frame, Plan]> {
  const { command, tab } = action;
  const planIn = async (frame: Frame): Promise<[Frame, Plan]> => [frame, await plan(frame)];
  if (selector === undefined) {
    const planned = await retryOnNavigation(command, tab, async () => planIn(await holdFocused(tab)));
    await action.enter(planned[0]);
    command.requireWanted();
    return planned;
  }
  const target = parseSelector(selector);
  const [planned] = await retryUntilReady(command, tab, waitMs, () =>
    holding(tab, target, kind, (frame) => Promise.all([planIn(frame), aim(frame, true)])),
  );
  command.requireWanted();
  await giveFocus(action, planned[0], then);
  return planned;
}

/** The page's listeners run even if the element gives the focus away again. */
export async function giveFocus(action: InputAction, frame: Frame, then: "select" | "caret"): Promise<void> {
  await Promise.all([action.enter(frame), frame.page.controls.focus(then)]).catch((error) => {
    if (action.events.notices.heard("focus")) action.command.dispatch();
    throw error;
  });
}

/** Inserts text where the focus is. The key events around it are for pages that listen to nothing else. */
export async function insertText(action: InputAction, frame: Frame, text: string): Promise<void> {
  const { held, driver } = action.tab;
  const key = (type: "down" | "up"): Promise<void> => driver.input.keys(frame, [held.keyStep(type, COMPOSING)]);
  await action.send(async () => {
    await key("down");
    await Promise.all([driver.input.insertText(frame, text), key("up")]);
  });
}

export async function requireHeard(action: InputAction, what: string, ...events: string[]): Promise<void> {
  if (!(await action.confirms(...events))) throw inputLost(what);
}

export function learnSecret({ command, tab }: InputAction, secret: string): void {
  command.session.learnSecret(secret);
  tracerOf(tab)?.holds("password");
}
