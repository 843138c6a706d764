import type { CheckResult, ElementArgs } from "../../protocol.gen.ts";
import { Failure } from "../../shared/failure.ts";
import { parseSelector } from "../../shared/selector.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Command, Handlers } from "../command/command.ts";
import { approach, click, type Resting } from "../command/pointer.ts";
import { aim, holdElement, holding, retryUntilReady } from "../command/targets.ts";
import { DocumentGone } from "../tab/engine-port.ts";

/** Reads a control once the page is quiet; nothing if the change took the page elsewhere. */
async function readBack<T>(action: InputAction, read: () => Promise<T>): Promise<T | undefined> {
  await action.settle();
  return read().catch((error) => {
    if (error instanceof DocumentGone) return undefined;
    throw error;
  });
}

function toggler(wanted: boolean): (args: ElementArgs, command: Command) => Promise<CheckResult> {
  return (args, command) =>
    act(command, args, async (action) => {
      const { tab } = action;
      const selector = parseSelector(args.selector);
      const differs = (): Promise<boolean> =>
        holding(tab, selector, "checkable", ({ page }) => page.controls.needsToggle(wanted));
      if (!(await retryUntilReady(command, tab, args.waitMs, differs))) return { checked: wanted };
      const target = { selector, waitMs: args.waitMs, kind: "checkable", mustBeEnabled: true } as const;
      const spot = await approach(action, target);
      const wasMixed = (await spot.frame.page.controls.readChecked()) === "mixed";
      const toggle = async (at: Resting): Promise<boolean | "mixed" | undefined> => {
        await click(action, at, 1, {}, target);
        return readBack(action, spot.frame.page.controls.readChecked);
      };
      let state = await toggle(spot);
      // From the mixed state, one click leads to one of the other two and a second to the remaining one.
      if (wasMixed && state === !wanted) state = await toggle({ ...spot, guarded: false });
      if (state === undefined || state === wanted) return { checked: state };
      throw new Failure(
        "state_mismatch",
        `it was clicked, but the page left it ${wanted ? "unchecked" : "checked"}`,
        "look for a message that says why",
      );
    });
}

export const choiceActions = {
  check: toggler(true),
  uncheck: toggler(false),

  select_option: ({ value, ...args }, command) =>
    act(command, args, async (action) => {
      const { tab } = action;
      const selector = parseSelector(args.selector);
      const wanted = [value].flat();
      const { frame, values } = await retryUntilReady(command, tab, args.waitMs, async () => {
        const frame = await holdElement(tab, selector, "select");
        const values = await frame.page.controls.planChoice(wanted);
        await aim(frame, true);
        return { frame, values };
      });
      await action.enter(frame);
      action.trusted = false;
      action.readsBack = true;
      await action.send(() => frame.page.controls.choose(wanted));
      const chosen = await readBack(action, frame.page.controls.readChoice);
      if (!chosen) return {};
      if (new Set(chosen.values).symmetricDifference(new Set(values)).size) {
        throw new Failure(
          "state_mismatch",
          `the page changed the choice to ${JSON.stringify(chosen.values)}`,
          "look for a message that says why",
        );
      }
      return { value: chosen.multiple ? chosen.values : chosen.values[0] };
    }),

  upload: (args, command) =>
    act(command, args, async (action) => {
      const { tab, events } = action;
      const selector = parseSelector(args.selector);
      // File inputs are usually hidden, so one is used wherever it is.
      const { frame, isInput } = await retryUntilReady(command, tab, args.waitMs, async () => {
        const frame = await holdElement(tab, selector, "file");
        return { frame, isInput: await frame.page.controls.holdsFileInput(command.files.length) };
      });
      if (isInput) await action.enter(frame);
      else {
        const target = { selector, waitMs: args.waitMs, mustBeEnabled: true };
        await click(action, await approach(action, target), 1, {}, target);
        const patience = Math.round(Math.min(args.waitMs, command.timeToWait()));
        if (!(await tab.until(() => events.sawChooser, patience))) {
          const cause = `${args.selector} was clicked, and had asked for no file ${patience} ms later`;
          throw new Failure("element_action_failed", cause, "select the file input itself, or give a longer waitMs");
        }
      }
      let files: string[] | undefined;
      action.trusted = false;
      await action.send(async () => {
        files = await frame.page.action.giveFiles(command.files);
      });
      if (files?.length !== command.files.length)
        throw new Failure("state_mismatch", "the input did not take the files", "look at the page");
      return { files, fileChooser: undefined };
    }),
} satisfies Partial<Handlers>;
