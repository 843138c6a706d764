import type { Picker } from "../../overlay/picker.ts";
import type { PickResult } from "../../protocol.gen.ts";
import { ended, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { answerWithin, NO_ANSWER } from "../../shared/time.ts";
import { boxesToTop } from "../command/annotate.ts";
import type { Handlers } from "../command/command.ts";
import { holdAt } from "../command/targets.ts";
import { requireWindow, show } from "../person/foreground.ts";
import { DocumentGone, type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";

interface Picking {
  tab: Tab;
  message: string;
  outcome: Promise<PickResult>;
}

const CANCELLED = { status: "cancelled" } as const;
/** How long the page that follows one that was left may take to come. */
const NEXT_PAGE_MS = 30_000;
const pickings = new WeakMap<Session, Picking>();

async function boxIn(frame: Frame): Promise<PickResult["box"]> {
  const box = await frame.page.pointing.box();
  return box && (await boxesToTop(frame, [box]))[0];
}

async function pickIn(main: Frame, message: string): Promise<PickResult> {
  const picker = main.addition<Picker>("picker");
  await picker.open(message, chrome.i18n.getMessage("pick_help"));
  for (;;) {
    const { kind, point } = await picker.next();
    if (kind === "cancelled") return CANCELLED;
    if (kind === "over" && point) {
      const box = await holdAt(main.tab, point, picker)
        .then(({ frame }) => boxIn(frame))
        .catch(ignoreUnreachable);
      if (box) await picker.light(box);
      continue;
    }
    // Of a frame that the session may not see, the frame itself is chosen.
    const frame = (point && (await holdAt(main.tab, point, picker).catch(ignoreUnreachable)))?.frame ?? main;
    const frameId = frame.id === MAIN_FRAME ? undefined : String(frame.id);
    return { status: "done", ...(await frame.leasing(1).target.introduce()), frameId, box: await boxIn(frame) };
  }
}

/** Goes on in the next page, if the tab moves on meanwhile. */
async function pickAnywhere(tab: Tab, message: string): Promise<PickResult> {
  for (;;) {
    try {
      return await pickIn(await tab.frames.main(), message);
    } catch (error) {
      if (hasCode(error, "tab_missing")) return CANCELLED;
      if (!(error instanceof DocumentGone)) throw error;
      await tab.until(() => !tab.location.isNavigating, NEXT_PAGE_MS).catch(ignoreUnreachable);
    }
  }
}

async function begin(tab: Tab, message: string): Promise<Picking> {
  const { session } = tab;
  await tab.frames.main();
  await show(tab);
  session.pickingIn = tab.id;
  const picking = { tab, message, outcome: pickAnywhere(tab, message) };
  pickings.set(session, picking);
  void ended(picking.outcome).then(() => {
    if (pickings.get(session) === picking) session.pickingIn = undefined;
  });
  return picking;
}

export const pickActions = {
  async pick({ message, tabId }, command) {
    const { session } = command;
    requireWindow();
    let picking = pickings.get(session);
    if (picking?.message.trim() !== message.trim() || (tabId ?? picking.tab.id) !== picking.tab.id) {
      session.pickingIn = undefined;
      for (const frame of picking?.tab.frames.connected ?? [])
        frame.addition<Picker>("picker").close().catch(ignoreUnreachable);
      picking = await begin(command.tab({ tabId }), message);
    }
    const outcome = await answerWithin(command.timeToWait(), picking.outcome).catch((error) => {
      pickings.delete(session);
      throw error;
    });
    if (outcome === NO_ANSWER) return { status: "waiting" };
    command.requireWanted();
    pickings.delete(session);
    session.pickingIn = undefined;
    return outcome;
  },
} satisfies Partial<Handlers>;
