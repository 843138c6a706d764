import type { CheckResult, ElementArgs } from "../../protocol.gen.ts";
import { Failure } from "../../shared/failure.ts";
import { parseSelector } from "../../shared/selector.ts";
import { act } from "../command/act.ts";
import type { Command, Handlers } from "../command/command.ts";
import { approach, click, type Resting } from "../command/pointer.ts";
import { aim, holdElement, holding, retryUntilReady } from "../command/targets.ts";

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
        return action.readBack(spot.frame.page.controls.readChecked);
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

  upload: (args, command) =>
    act(command, args, async (action) => {
      const { tab, events } = action;
      const selector = parseSelector(args.selector);
      // File inputs are usually hidden, so one is used wherever it is.
      const { frame, isInput } = await retryUntilReady(command, tab, args.waitMs, async () => {
        const frame = await holdElement(tab, selector, "file");
        return { frame, isInput: await frame.page.controls.holdsFileInput(command.files.length) };
      });
      await action.enter(frame);
      const drop = async (ifPlain: boolean): Promise<string[] | undefined> => {
        // The page may take the drop, and then not answer.
        const { dispatched } = command;
        command.dispatch();
        const files = await frame.page.controls.dropFiles(command.files, ifPlain);
        command.dispatched = dispatched;
        if (!files) return undefined;
        action.trusted = false;
        await action.send(() => frame.page.action.tick());
        return files;
      };
      if (!isInput) {
        await retryUntilReady(command, tab, args.waitMs, () => aim(frame, true));
        let files = await drop(true);
        const target = { selector, waitMs: args.waitMs, mustBeEnabled: true };
        if (!files) await click(action, await approach(action, target), 1, {}, target);
        if (!files && !events.notices.sawChooser) files = await drop(false);
        if (files) return { files };
        const patience = Math.round(Math.min(args.waitMs, command.timeToWait()));
        if (!(await tab.until(() => events.notices.sawChooser, patience))) {
          const cause = `${args.selector} takes no drop, and had asked for no file ${patience} ms after a click`;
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
