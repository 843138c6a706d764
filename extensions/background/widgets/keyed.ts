// Widgets that are set by their keys: sliders, spinbuttons, and the parts of a date or a time.

import type { Part } from "../../page/widgets/segments.ts";
import { Failure } from "../../shared/failure.ts";
import { type Key, keyNamed, keyTyping } from "../../shared/keys.ts";
import { quote } from "../../shared/text.ts";
import type { InputAction } from "../command/act.ts";
import { giveFocus, sendKeys } from "../command/keyboard.ts";
import type { Frame } from "../tab/engine-port.ts";

/** Past this many steps, the page keys are tried. */
const MANY_STEPS = 25;
const KEYS_AT_ONCE = 50;
const MOST_STEPS = 5000;

async function type(action: InputAction, frame: Frame, keys: Key[]): Promise<void> {
  await sendKeys(
    action,
    frame,
    keys.flatMap((key) => action.tab.held.chordSteps({ modifiers: [], key })),
  );
  await frame.page.action.tick();
}

function untold(): Failure {
  const cause = "it does not tell its value, so omw cannot set it";
  return new Failure("state_mismatch", cause, "use send_keys, or drag with dx");
}

export async function fillBySteps(
  action: InputAction,
  frame: Frame,
  wanted: number,
  { now: shown, isSlider }: { now?: number; isSlider: boolean },
): Promise<string> {
  // A spinbutton may be empty until its first step.
  if (shown === undefined && isSlider) throw untold();
  const start = shown ?? 0;
  const read = async (): Promise<number> => (await frame.page.widgets.stepsNow()) ?? Promise.reject(untold());
  await giveFocus(action, frame, "caret");
  let now = start;
  const push = async (key: string, times = 1): Promise<number> => {
    const from = now;
    await type(action, frame, Array(Math.min(times, KEYS_AT_ONCE)).fill(keyNamed(key)));
    now = await read();
    return Math.abs(now - from);
  };
  /** Goes as near as the steps allow. */
  const travel = async (goal: number): Promise<void> => {
    const towards = ([down, up]: string[]): string => (goal < now ? down : up) ?? "";
    // A slider may be upright, or read from right to left.
    const pairs = [["ArrowDown", "ArrowUp"], ...(isSlider ? [["ArrowLeft", "ArrowRight"]] : [])];
    for (const arrows of pairs) {
      if (now === goal) return;
      const [from, distance] = [now, Math.abs(goal - now)];
      const step = await push(towards(arrows));
      if (!step) continue;
      if (Math.abs(goal - now) > distance && Math.sign(goal - now) === Math.sign(goal - from)) arrows.reverse();
      const stepsOf = (size: number): number => Math.abs(goal - now) / size;
      const page = stepsOf(step) > MANY_STEPS ? await push(towards(["PageDown", "PageUp"])) : 0;
      for (const [keys, size] of [
        [["PageDown", "PageUp"], page],
        [arrows, step],
      ] as [string[], number][]) {
        for (
          let left = Infinity;
          size && stepsOf(size) < Math.min(left, MOST_STEPS) && Math.round(stepsOf(size)) > 0;
        ) {
          left = stepsOf(size);
          await push(towards(keys), Math.round(left));
        }
      }
      return;
    }
  };
  if (shown === undefined) await push("ArrowUp");
  await travel(wanted);
  await action.settle();
  now = await read();
  if (Math.abs(now - wanted) < 1e-9 * Math.max(1, Math.abs(wanted))) return String(wanted);
  const reached = now;
  await travel(start);
  if (reached === start)
    throw new Failure(
      "state_mismatch",
      `its arrow keys do not take it from ${start} to ${wanted}`,
      "try another value, or drag with dx",
    );
  throw new Failure(
    "state_mismatch",
    `the nearest that it goes is ${reached}, so it is back at ${now}`,
    "give that value if it will do",
  );
}

export async function fillSegments(
  action: InputAction,
  frame: Frame,
  { parts, before }: { parts: Part[]; before: string[] },
): Promise<string> {
  const { widgets } = frame.page;
  const enter = async (some: Part[]): Promise<{ parts: string[]; text: string }> => {
    for (const { index, keys } of some) {
      await Promise.all([action.enter(frame), widgets.focusSegment(index)]);
      await frame.page.action.tick();
      const held = (await widgets.readSegments()).parts[index] ?? "";
      if (keys) await type(action, frame, [...keys].map(keyTyping));
      // Some take a whole part with one Backspace, and then move on to the part before.
      for (let left = keys ? 0 : held.length; left > 0 && (await widgets.readSegments()).parts[index]; left--)
        await type(action, frame, [keyNamed("Backspace")]);
    }
    await action.settle();
    return widgets.readSegments();
  };
  const held = await enter(parts);
  const plain = (keys = ""): string => keys.replace(/^0+(?=.)/, "");
  if (parts.every(({ index, keys }) => plain(held.parts[index]) === plain(keys))) return held.text;
  const after = await enter(parts.map(({ index }) => ({ index, keys: before[index]?.replace(/^\d$/, "0$&") ?? "" })));
  const isRestored = parts.every(({ index }) => plain(after.parts[index]) === plain(before[index]));
  const ending = isRestored ? "so its old value was put back" : `and now shows ${quote(after.text)}`;
  throw new Failure(
    "state_mismatch",
    `it showed ${quote(held.text)}, not the value given, ${ending}`,
    "check which dates it accepts",
  );
}
