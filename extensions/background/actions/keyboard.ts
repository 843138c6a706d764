import type { Waiting } from "../../protocol.gen.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { keyNamed, keyTyping, parseChords } from "../../shared/keys.ts";
import { holdsTyped } from "../../shared/readback.ts";
import { abridge, quote } from "../../shared/text.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Handlers } from "../command/command.ts";
import { focusOn, learnSecret, press, requireHeard, sendKeys } from "../command/keyboard.ts";
import { holdFocused } from "../command/targets.ts";
import { type Frame, unlessDocumentGone } from "../tab/engine-port.ts";

/** Between batches, typing stops if its caller has gone. */
const KEYS_AT_ONCE = 32;
const WHERE_THE_FOCUS_IS = { waitMs: 0 };

async function noPlan(): Promise<void> {}

/** A key can move the focus into a frame of a site that the session may not touch. */
async function requireFocusInReach({ tab }: InputAction): Promise<void> {
  if (tab.session.access.isLimited) await holdFocused(tab).catch(unlessDocumentGone);
}

/** Types or inserts text where the focus is, and fails if the field shows nothing of it. */
async function write(
  action: InputAction,
  args: Waiting & { selector?: string },
  typed: string,
  how: (frame: Frame, text: string) => Promise<void>,
): Promise<object> {
  const text = typed.replace(/\r\n?/g, "\n");
  // Enter and Tab may empty the field or leave it.
  const [firstField = "", ...rest] = text.split(/[\n\t]/);
  const [frame, plan] = await focusOn(action, args, "field", ({ page }) => page.controls.planTyping(firstField.length));
  if (plan.secret) action.command.session.learnSecret(firstField);
  if (text === "") return {};
  await how(frame, text);
  await requireHeard(action, "the text", "keydown", "beforeinput", "input");
  const after =
    rest.length || !plan.checkable ? undefined : await frame.page.controls.readText().catch(ignoreUnreachable);
  if (after?.secret && after.focused) learnSecret(action, text);
  if (after?.focused && !holdsTyped(text, { ...plan, text: plan.before }, after)) {
    const holding = plan.secret ? `${after.text.length} characters` : quote(abridge(after.text, 200));
    throw new Failure(
      "state_mismatch",
      `the field did not take all of the text: it holds ${holding}`,
      "check what it accepts",
    );
  }
  return {};
}

export const keyboardActions = {
  key_type: ({ text, ...args }, command) =>
    act(command, args, (action) =>
      write(action, args, text, async (frame, whole) => {
        const keys = [...whole].map(keyTyping);
        while (keys.length) {
          const untilTab = keys.slice(0, KEYS_AT_ONCE).findIndex(({ key }) => key === "Tab") + 1;
          const steps = keys
            .splice(0, untilTab || KEYS_AT_ONCE)
            .flatMap((key) => action.tab.held.chordSteps({ modifiers: [], key }));
          if (frame.gone)
            throw new Failure("element_action_failed", "the page navigated before all of the text was typed");
          await sendKeys(action, frame, steps);
          if (untilTab && keys.length) await requireFocusInReach(action);
        }
      }),
    ),

  send_keys: ({ keys, ...args }, command) =>
    act(command, args, async (action) => {
      const chords = parseChords(keys);
      const [frame] = await focusOn(action, args, "field", noPlan);
      for (const [at, chord] of chords.entries()) {
        if (at > 0) await action.settle();
        if (frame.gone)
          throw new Failure(
            "element_action_failed",
            `the page navigated after ${at} of the ${chords.length} keys`,
            "look at the new page",
          );
        if (at > 0) await requireFocusInReach(action);
        await press(action, frame, chord);
      }
      await requireHeard(action, "the key", "keydown");
      return {};
    }),

  keyboard: ({ cmd, key = "", text = "", ...args }, command) =>
    act(command, args, async (action) => {
      if (cmd === "insertText")
        return write(action, WHERE_THE_FOCUS_IS, text, (frame, whole) =>
          action.send(() => action.tab.driver.input.insertText(frame, whole)),
        );
      const named = keyNamed(key);
      const [frame] = await focusOn(action, WHERE_THE_FOCUS_IS, undefined, noPlan);
      await sendKeys(action, frame, [action.tab.held.keyStep(cmd, named)]);
      await requireHeard(action, "the key", `key${cmd}`);
      return {};
    }),

  focus: (args, command) =>
    act(command, args, async (action) => {
      await focusOn(action, args, "field", noPlan);
      command.dispatch();
      return {};
    }),
} satisfies Partial<Handlers>;
