import type { EntryPlan } from "../../page/input/text-entry.ts";
import type { ControlKind } from "../../page/target.ts";
import type { Waiting } from "../../protocol.gen.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { keyNamed, keyTyping, parseChord } from "../../shared/keys.ts";
import { MASK } from "../../shared/masker.ts";
import { holdsValue } from "../../shared/readback.ts";
import { parseSelector } from "../../shared/selector.ts";
import { abridge, quote } from "../../shared/text.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Handlers } from "../command/command.ts";
import { press, sendKeys } from "../command/keyboard.ts";
import { tracerOf } from "../command/replay-trace.ts";
import { aim, holdFocused, holding, inputLost, retryOnNavigation, retryUntilReady } from "../command/targets.ts";
import { DocumentGone, type Frame } from "../tab/engine-port.ts";

/** Between batches, typing stops if its caller has gone. */
const KEYS_AT_ONCE = 32;
const WHERE_THE_FOCUS_IS = { waitMs: 0 };

/** Waits for the element, checks it, and only then gives it the focus. With no selector, takes what has the focus. */
async function focusOn<Plan>(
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
  await Promise.all([action.enter(planned[0]), planned[0].page.controls.focus(then)]);
  return planned;
}

async function noPlan(): Promise<void> {}

async function enter(action: InputAction, frame: Frame, { route, value, before }: EntryPlan): Promise<void> {
  const { input } = action.tab.driver;
  if (route === "picker") {
    action.trusted = false;
    return action.send(() => frame.page.controls.setValue(value));
  }
  if (route === "editor") await press(action, frame, parseChord("Mod+A"));
  // Rich editors learn of a new selection from an event that comes with the next frame.
  if (route === "rich") await frame.page.action.tick();
  if (value === "")
    return before === "" && route === "typing" ? undefined : press(action, frame, parseChord("Backspace"));
  if (route === "editor" && (await frame.page.controls.paste(value))) action.trusted = false;
  else await action.send(() => input.insertText(frame, value));
}

/** An editor draws only the lines in view, so its whole text is read as it would be copied. */
async function copyOut(action: InputAction, frame: Frame): Promise<string | undefined> {
  await press(action, frame, parseChord("Mod+A"));
  await frame.page.action.tick();
  const text = await frame.page.controls.copied();
  await press(action, frame, parseChord("ArrowRight"));
  // With nothing to select, an editor copies its one empty line.
  return text?.replace(/\r\n/g, "\n").replace(/^\n$/, "");
}

function learnSecret({ command, tab }: InputAction, secret: string): void {
  command.session.masker.learn(secret, secret);
  tracerOf(tab)?.holds("password");
}

async function readBack(action: InputAction, frame: Frame, entry: EntryPlan): Promise<string> {
  await action.settle();
  const { text: shown, secret } = await frame.page.controls.readText();
  // A field may have become a password field as it took the focus.
  if (secret) learnSecret(action, entry.value);
  const holds = (text: string): boolean => holdsValue(entry.value, text, entry.before);
  const needsCopy = entry.route === "editor" || (entry.route === "rich" && !holds(shown));
  const text = (needsCopy ? await copyOut(action, frame) : undefined) ?? shown;
  if (holds(text)) return secret && text ? MASK : text;
  const holding = secret ? `${text.length} characters` : quote(abridge(text, 200));
  throw new Failure(
    "state_mismatch",
    `the field now holds ${holding}, not the value given`,
    "check what it accepts, or try key_type",
  );
}

async function requireHeard(action: InputAction, what: string, ...events: string[]): Promise<void> {
  if (!(await action.confirms(...events))) throw inputLost(what);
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
  if (plan.secret) action.command.session.masker.learn(text, firstField);
  if (text === "") return {};
  await how(frame, text);
  await requireHeard(action, "the text", "keydown", "beforeinput", "input");
  const after =
    rest.length || !plan.checkable ? undefined : await frame.page.controls.readText().catch(ignoreUnreachable);
  if (after?.secret && after.focused) learnSecret(action, text);
  if (after?.focused && !holdsTyped(plan.before, after.text, text)) {
    const holding = plan.secret ? `${after.text.length} characters` : quote(abridge(after.text, 200));
    throw new Failure(
      "state_mismatch",
      `the field did not take all of the text: it holds ${holding}`,
      "check what it accepts",
    );
  }
  return {};
}

/** A tag field turns text into a chip and empties itself, so only a field that refused or cut the text fails. */
function holdsTyped(before: string, after: string, typed: string): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  return letters(after).includes(letters(typed))
    ? after !== before || letters(typed) !== ""
    : /[,; ]/.test(typed) && letters(typed).endsWith(letters(after));
}

export const keyboardActions = {
  fill: ({ value, submit, ...args }, command) =>
    act(command, args, async (action) => {
      const [frame, entry] = await focusOn(
        action,
        args,
        "field",
        ({ page }) => page.controls.planEntry(value),
        "select",
      );
      if (entry.secret) command.session.masker.learn(entry.value, entry.value);
      action.readsBack = !submit;
      await enter(action, frame, entry);
      const read = await readBack(action, frame, entry).catch((error) => {
        // A field that sends its form once it is full leaves nothing to read.
        if (error instanceof DocumentGone && action.events.heard("input")) return undefined;
        throw error;
      });
      if (submit && read !== undefined) {
        await press(action, frame, parseChord("Enter"));
        await requireHeard(action, "Enter", "keydown");
      }
      return { value: read };
    }),

  key_type: ({ text, ...args }, command) =>
    act(command, args, (action) =>
      write(action, args, text, async (frame, whole) => {
        const keys = [...whole].map(keyTyping);
        for (let at = 0; at < keys.length; at += KEYS_AT_ONCE) {
          const steps = keys
            .slice(at, at + KEYS_AT_ONCE)
            .flatMap((key) => action.tab.held.chordSteps({ modifiers: [], key }));
          if (frame.gone)
            throw new Failure("element_action_failed", "the page navigated before all of the text was typed");
          await sendKeys(action, frame, steps);
        }
      }),
    ),

  send_keys: ({ keys, ...args }, command) =>
    act(command, args, async (action) => {
      const chord = parseChord(keys);
      const [frame] = await focusOn(action, args, "field", noPlan);
      await press(action, frame, chord);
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
