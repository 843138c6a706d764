import type { TypingPlan } from "../../page/controls.ts";
import type { Waiting } from "../../protocol.gen.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { keyNamed, keyTyping, parseChords } from "../../shared/keys.ts";
import { holdsTyped } from "../../shared/readback.ts";
import { quote } from "../../shared/text.ts";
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

function withPlainBreaks(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

async function typeKeys(action: InputAction, frame: Frame, text: string): Promise<void> {
  for (const keys = [...text].map(keyTyping); keys.length; ) {
    const steps = keys.splice(0, KEYS_AT_ONCE).flatMap((key) => action.tab.held.chordSteps({ modifiers: [], key }));
    if (frame.gone) throw new Failure("element_action_failed", "the page navigated before all of the text was typed");
    await sendKeys(action, frame, steps);
  }
}

/** Fails if the field that still has the focus lacks the text. One that seems to is given time to catch up. */
async function requireTaken(action: InputAction, frame: Frame, text: string, plan: TypingPlan): Promise<void> {
  const lacking = async (): Promise<string | undefined> => {
    const after = plan.checkable ? await frame.page.controls.readText().catch(ignoreUnreachable) : undefined;
    if (after?.secret && after.focused && !plan.secret) learnSecret(action, text);
    return after?.focused && !holdsTyped(text, { ...plan, text: plan.before }, after) ? after.text : undefined;
  };
  const held = (await lacking()) === undefined ? undefined : await action.settle().then(lacking);
  if (held === undefined) return;
  const holding = plan.secret ? `${held.length} characters` : quote(action.tab.session.masker.abridge(held, 200));
  throw new Failure(
    "state_mismatch",
    `the field did not take all of the text: it holds ${holding}`,
    "check what it accepts",
  );
}

/** A rich editor takes much else for a command, such as "1. ", "a) " or ":smile:". */
function lastWord(line: string): string | undefined {
  return line.split(/\s/).findLast((word) => /^\p{L}{2}/u.test(word));
}

/** Enter and Tab may empty the field or leave it, so each run of text after one is planned and checked by itself. */
async function typeRuns(action: InputAction, args: Waiting & { selector?: string }, text: string): Promise<object> {
  const [first = "", ...rest] = text.split(/([\n\t])/);
  const [frame, firstPlan] = await focusOn(action, args, "field", ({ page }) => page.controls.planTyping(first.length));
  const planNext = async (run: string): Promise<TypingPlan | undefined> => {
    await frame.page.action.tick();
    await frame.page.target.holdFocused();
    return frame.page.controls.planTypingIfField(run.length);
  };
  const parts = [first, ...rest];
  const last = parts.findLastIndex(Boolean);
  for (const [at, part] of parts.slice(0, last + 1).entries()) {
    const isRun = at % 2 === 0 && part !== "";
    const plan = !isRun ? undefined : at === 0 ? firstPlan : await planNext(part).catch(unlessDocumentGone);
    if (plan?.secret) action.command.session.learnSecret(part);
    await typeKeys(action, frame, part);
    if (at === last) await requireHeard(action, "the text", "keydown", "beforeinput", "input");
    else if (part === "\t") await requireFocusInReach(action);
    const checked = plan?.isRich && rest.length ? lastWord(part) : part;
    if (plan && checked) await requireTaken(action, frame, checked, plan);
  }
  return {};
}

async function insertWhole(action: InputAction, text: string): Promise<object> {
  const [frame, plan] = await focusOn(action, WHERE_THE_FOCUS_IS, "field", ({ page }) =>
    page.controls.planTyping(text.length),
  );
  if (plan.secret) action.command.session.learnSecret(text);
  if (text === "") return {};
  await action.send(() => action.tab.driver.input.insertText(frame, text));
  await requireHeard(action, "the text", "beforeinput", "input");
  await requireTaken(action, frame, text, plan);
  return {};
}

export const keyboardActions = {
  key_type: ({ text, ...args }, command) =>
    act(command, args, (action) => typeRuns(action, args, withPlainBreaks(text))),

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
      if (cmd === "insertText") return insertWhole(action, withPlainBreaks(text));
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
