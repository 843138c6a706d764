import type { WaitArgs } from "../../protocol.gen.ts";
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { parseSelector, type Selector } from "../../shared/selector.ts";
import { atMost } from "../../shared/time.ts";
import { globMatcher } from "../../shared/urls.ts";
import type { Command, Handlers } from "../command/command.ts";
import { whereIs } from "../command/navigation.ts";
import { inFrameOf, nextChange } from "../command/targets.ts";
import { DocumentGone, MAIN_FRAME } from "../tab/engine-port.ts";
import { CHILD_FRAME_MS } from "../tab/frame-tree.ts";
import { outcomeOf, scriptFor } from "../tab/script.ts";
import type { Tab } from "../tab/tab.ts";
import { runScript } from "./scripts.ts";

type Condition = () => Promise<boolean>;

async function shows(tab: Tab, selector: Selector): Promise<boolean> {
  return inFrameOf(tab, selector, ({ page }) => page.target.shows(selector));
}

/** Text counts wherever a snapshot would show it: with no frame selected, in any frame. */
async function showsText(tab: Tab, text: string): Promise<boolean> {
  const selector: Selector = { source: text, query: { kind: "text", wording: { text, exact: false } } };
  if (await shows(tab, selector)) return true;
  if (tab.frames.selected !== MAIN_FRAME) return false;
  const children = await tab.frames.reachable(
    (await tab.frames.list()).filter(({ frameId }) => frameId !== MAIN_FRAME),
  );
  const found = await Promise.all(
    children.map((frame) => atMost(CHILD_FRAME_MS, frame.page.target.shows(selector)).catch(ignoreUnreachable)),
  );
  return found.includes(true);
}

function conditionFor(args: WaitArgs, tab: Tab, command: Command): [string, Condition] {
  const { text, url, load, expression, state } = args;
  const wanted = state === "visible";
  if (text !== undefined)
    return [`${JSON.stringify(text)} to be ${state}`, async () => (await showsText(tab, text)) === wanted];
  if (url !== undefined) {
    const matches = globMatcher(url);
    return [`the address to match ${url}`, async () => matches((await whereIs(tab)).url)];
  }
  if (load !== undefined) {
    const loaded = async (): Promise<boolean> => {
      if (tab.location.isNavigating) return false;
      await (await tab.frames.current()).page.document.loaded(load);
      return true;
    };
    return [`the ${load} event`, loaded];
  }
  if (expression !== undefined) {
    command.requireScripts("wait with expression");
    const script = scriptFor(expression, true);
    return ["the expression to be true", async () => outcomeOf(await runScript(tab, script)).value === true];
  }
  const selector = parseSelector(args.selector ?? "");
  const isInState = (): Promise<boolean> =>
    shows(tab, selector).then(
      (visible) => visible === wanted,
      (error) => (!wanted && hasCode(error, "stale_ref")) || Promise.reject(error),
    );
  return [`${selector.source} to be ${state}`, isInState];
}

export const waitActions = {
  async wait(args, command) {
    const started = performance.now();
    const tab = command.tab(args);
    const [what, holds] = conditionFor(args, tab, command);
    const timeOut = (lastly = ""): void => {
      command.overdue = new Failure(
        "wait_timeout",
        `the deadline passed while waiting for ${what}${lastly}`,
        "look at the page, or wait longer",
      );
    };
    timeOut();
    for (;;) {
      command.requireWanted();
      // The page may be waiting for frames, which a sleeping background tab does not get.
      void tab.driver.wake().catch(ignoreUnreachable);
      try {
        if (await holds()) return { elapsedMs: Math.round(performance.now() - started) };
        timeOut();
      } catch (error) {
        // An expression may throw until the page has made what it reads, and a page between documents cannot be asked.
        const mayPass =
          error instanceof DocumentGone ||
          hasCode(error, "evaluation_failed") ||
          (hasCode(error, "restricted_tab") && tab.location.isNavigating);
        if (!mayPass) throw error;
        timeOut(`; lastly: ${error.message}`);
      }
      await nextChange(tab);
    }
  },
} satisfies Partial<Handlers>;
