import type { WaitArgs } from "../../protocol.gen.ts";
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { STILL_LOADING } from "../../shared/gaps.ts";
import { searchPattern } from "../../shared/page-text.ts";
import { parseSelector, type Selector } from "../../shared/selector.ts";
import { globMatcher } from "../../shared/urls.ts";
import type { Command, Handlers } from "../command/command.ts";
import { type Shown, shownIn } from "../command/document.ts";
import { whereIs } from "../command/navigation.ts";
import { outcomeIn } from "../command/outcome.ts";
import { inFrameOf, nextChange } from "../command/targets.ts";
import { DocumentGone, type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import { Unanswered } from "../tab/frame-tree.ts";
import { outcomeOf, scriptFor } from "../tab/script.ts";
import type { Tab } from "../tab/tab.ts";
import { runScript } from "./scripts.ts";

/** True once it holds. A text says why it cannot be taken to hold, for the error at the deadline. */
type Condition = () => Promise<boolean | string>;

type Showing = "seen" | "invisible" | "absent";

async function showsInFrame(frame: Frame, selector: Selector): Promise<Showing> {
  const showing = await frame.page.target.shows(selector);
  const { frames } = frame.tab;
  for (
    let seat = showing === "seen" ? await frames.seatOf(frame) : undefined;
    seat;
    seat = await frames.seatOf(seat.parent)
  )
    if (!(await seat.parent.page.target.showsFrame(seat.token))) return "invisible";
  return showing;
}

/** Text counts wherever a snapshot would show it: with no frame selected, in any frame. */
async function showsText(shown: Shown, text: string): Promise<Showing> {
  if ("lines" in shown) return searchPattern(text, false).test(shown.lines.join(" ")) ? "seen" : "absent";
  const selector: Selector = { source: text, query: { kind: "text", wording: { text, exact: false } } };
  const own = await shown.frame.page.target.shows(selector);
  if (own === "seen" || shown.frame.id !== MAIN_FRAME) return own;
  const { answers, isWhole } = await shown.frame.tab.frames.askChildren((frame) => showsInFrame(frame, selector));
  if (answers.includes("seen")) return "seen";
  if (!isWhole) throw new Unanswered();
  return answers.includes("invisible") ? "invisible" : own;
}

function conditionFor(args: WaitArgs, tab: Tab, command: Command): [string, Condition] {
  const { text, url, load, expression, state } = args;
  const reaches =
    (look: (shown: Shown) => Promise<Showing>): Condition =>
    async () => {
      const shown = await shownIn(command, tab, false);
      const showing = await look(shown);
      if (state === "visible")
        return showing === "seen" || (showing === "invisible" && "it is in the page, but invisible");
      // What has not arrived yet has not gone.
      return showing !== "seen" && (!shown.gaps.includes(STILL_LOADING) || "the page is still loading");
    };
  if (text !== undefined) return [`${JSON.stringify(text)} to be ${state}`, reaches((shown) => showsText(shown, text))];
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
  const look = (): Promise<Showing> =>
    inFrameOf(tab, selector, ({ page }) => page.target.shows(selector)).catch((error) =>
      state === "hidden" && hasCode(error, "stale_ref") ? "absent" : Promise.reject(error),
    );
  return [`${selector.source} to be ${state}`, reaches(look)];
}

export const waitActions = {
  async wait(args, command) {
    const started = performance.now();
    const tab = command.tab(args);
    const [what, holds] = conditionFor(args, tab, command);
    const timeOut = (lastly = ""): void => {
      command.overdue = new Failure(
        "wait_timeout",
        [`the deadline passed while waiting for ${what}${lastly}`, ...tab.missed].join("\n"),
        "look at the page, or wait longer",
      );
    };
    timeOut();
    for (;;) {
      command.requireWanted();
      // The page may be waiting for frames, which a sleeping background tab does not get.
      void tab.driver.wake().catch(ignoreUnreachable);
      try {
        const outcome = await holds();
        if (outcome === true) {
          const elapsedMs = Math.round(performance.now() - started);
          const { url: _, refusals: __, ...page } = await outcomeIn(command, tab.frames.connected);
          return { elapsedMs, ...page, changes: page.changes || undefined };
        }
        timeOut(outcome ? `; lastly: ${outcome}` : "");
      } catch (error) {
        // An expression may throw until the page has made what it reads, and a page between documents cannot be asked.
        const mayPass =
          error instanceof DocumentGone ||
          error instanceof Unanswered ||
          hasCode(error, "evaluation_failed") ||
          (hasCode(error, "restricted_tab") && tab.location.isNavigating);
        if (!mayPass) throw error;
        timeOut(`; lastly: ${error.message}`);
      }
      await nextChange(tab);
    }
  },
} satisfies Partial<Handlers>;
