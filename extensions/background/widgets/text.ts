// Replacing the text of a field, an editor or a terminal. The text goes once, by one route.

import type { EntryPlan } from "../../page/input/text-entry.ts";
import { Failure } from "../../shared/failure.ts";
import { parseChord } from "../../shared/keys.ts";
import { MASK } from "../../shared/masker.ts";
import { holdsValue } from "../../shared/readback.ts";
import { quote } from "../../shared/text.ts";
import type { InputAction } from "../command/act.ts";
import { giveFocus, insertText, learnSecret, press, requireHeard } from "../command/keyboard.ts";
import type { Frame } from "../tab/engine-port.ts";

/** Returns the text as read back. A terminal has none to read. With `stays`, the focus must stay in the field. */
export async function fillText(
  action: InputAction,
  frame: Frame,
  entry: EntryPlan,
  stays = false,
): Promise<string | undefined> {
  if (entry.secret) action.command.session.learnSecret(entry.value);
  await giveFocus(action, frame, entry.route === "terminal" ? "caret" : "select");
  await enter(action, frame, entry);
  if (entry.route !== "terminal") return readBack(action, frame, entry, stays);
  if (entry.value) await requireHeard(action, "the text", "beforeinput", "input");
  return undefined;
}

async function enter(action: InputAction, frame: Frame, { route, value, before }: EntryPlan): Promise<void> {
  const { controls } = frame.page;
  const insert = (): Promise<void> => action.send(() => action.tab.driver.input.insertText(frame, value));
  if (route === "terminal") return value ? insert() : undefined;
  if (route === "picker") {
    action.trusted = false;
    return action.send(() => controls.setValue(value));
  }
  if (route === "editor") await press(action, frame, parseChord("Mod+A"));
  // Rich editors learn of a new selection from an event that comes with the next frame.
  if (route === "rich") await frame.page.action.tick();
  if (value === "")
    return before === "" && route === "typing" ? undefined : press(action, frame, parseChord("Backspace"));
  if (route !== "editor") return route === "typing" ? insertText(action, frame, value) : insert();
  let isTaken = await controls.paste(value);
  // An editor may take a paste and not say so.
  if (!isTaken) await action.settle();
  isTaken ||= (await controls.readText()).text !== before;
  if (isTaken) action.trusted = false;
  else await insert();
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

async function readBack(action: InputAction, frame: Frame, entry: EntryPlan, stays: boolean): Promise<string> {
  await action.settle();
  if (
    entry.route === "typing" &&
    !stays &&
    /\d\D+\d{2}/.test(entry.value) &&
    (await frame.page.widgets.leaveCalendar())
  )
    await action.settleAgain();
  const { text: shown, beside, secret } = await frame.page.controls.readText();
  // A field may have become a password field as it took the focus.
  if (secret) learnSecret(action, entry.value);
  const holds = (text: string): boolean => holdsValue(entry.value, text, { ...entry, beside });
  const needsCopy = entry.route === "editor" || (entry.route === "rich" && !holds(shown));
  const text = (needsCopy ? await action.probe(frame, () => copyOut(action, frame)) : undefined) ?? shown;
  if (holds(text)) return secret && text ? MASK : text;
  const holding = secret ? `${text.length} characters` : quote(action.tab.session.masker.abridge(text, 200));
  throw new Failure(
    "state_mismatch",
    `the field now holds ${holding}, not the value given`,
    "check what it accepts, or try key_type",
  );
}
