// The actions that give a control a value, whatever kind of widget it is.

import type { EntryPlan } from "../../page/input/text-entry.ts";
import type { Filling } from "../../page/widget-work.ts";
import type { Waiting } from "../../protocol.gen.ts";
import { parseChord } from "../../shared/keys.ts";
import { parseSelector } from "../../shared/selector.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Handlers } from "../command/command.ts";
import { press, requireHeard } from "../command/keyboard.ts";
import { aim, holdElement, holding, retryUntilReady } from "../command/targets.ts";
import { DocumentGone, type Frame } from "../tab/engine-port.ts";
import { fillByCalendar } from "../widgets/calendar.ts";
import { chooseInSelect, chooseInWidget } from "../widgets/choose.ts";
import { fillBySteps, fillSegments } from "../widgets/keyed.ts";
import { fillText } from "../widgets/text.ts";

type Aiming = Waiting & { selector: string };

const NOTHING_CHOSEN = "the text is typed, but none of the field's options is chosen; select_option chooses one";

async function choose(
  action: InputAction,
  { selector, waitMs }: Aiming,
  wanted: string[],
): Promise<string | string[] | undefined> {
  const { command, tab } = action;
  const { frame, plan, values } = await retryUntilReady(command, tab, waitMs, async () => {
    const frame = await holdElement(tab, parseSelector(selector), "select");
    const plan = await frame.page.widgets.planChoosing(wanted);
    const values = plan.kind.endsWith("select") ? await frame.page.controls.planChoice(wanted) : [];
    if (plan.kind === "select" || plan.kind === "datalist") await aim(frame, true);
    return { frame, plan, values };
  });
  if (plan.kind === "datalist") return fillText(action, frame, await frame.page.controls.planEntry(plan.value));
  return plan.kind !== "widget"
    ? chooseInSelect(action, frame, wanted, values)
    : chooseInWidget(action, frame, wanted, waitMs);
}

/** Waits for the element, and works out how it takes the value. */
function planFill(
  { command, tab }: InputAction,
  { selector, waitMs }: Aiming,
  value: string,
): Promise<{ frame: Frame; how: Filling; entry?: EntryPlan }> {
  return retryUntilReady(command, tab, waitMs, () =>
    holding(tab, parseSelector(selector), "field", async (frame) => {
      const how = await frame.page.widgets.planFilling(value);
      const [entry] = await Promise.all([
        how.kind === "text" ? frame.page.controls.planEntry(value) : undefined,
        how.kind === "choice" ? undefined : aim(frame, true),
      ]);
      return { frame, how, entry };
    }),
  );
}

export const valueActions = {
  fill: ({ value, submit, ...args }, command) =>
    act(command, args, async (action) => {
      const { frame, how, entry } = await planFill(action, args, value);
      command.requireWanted();
      action.readsBack = !submit && entry?.route !== "terminal";
      const enter = async (): Promise<string | undefined> => {
        if (entry) return fillText(action, frame, entry, submit);
        if (how.kind === "steps") return fillBySteps(action, frame, Number(value), how);
        if (how.kind === "segments") return fillSegments(action, frame, how);
        if (how.kind === "calendar") return fillByCalendar(action, frame, value.trim(), how.refusal);
        return (await choose(action, args, [value]))?.toString();
      };
      const read = await enter().catch((error) => {
        // A field that sends its form once it is full leaves nothing to read.
        if (error instanceof DocumentGone && action.events.notices.heard("input")) return undefined;
        throw error;
      });
      if (frame.gone) return { value: read };
      if (submit) {
        await press(action, frame, parseChord("Enter"));
        await requireHeard(action, "Enter", "keydown");
      } else if (entry?.isCombobox && value && (await frame.page.widgets.offersOptions()))
        return { value: read, note: NOTHING_CHOSEN };
      return { value: read };
    }),

  select_option: ({ value, ...args }, command) =>
    act(command, args, async (action) => {
      action.readsBack = true;
      return { value: await choose(action, args, [value].flat()) };
    }),
} satisfies Partial<Handlers>;
