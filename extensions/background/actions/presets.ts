import type { Consent } from "../../consent/answer.ts";
import type { ConsentResult, PresetArgs } from "../../protocol.gen.ts";
import { Failure, ignoreRefusal } from "../../shared/failure.ts";
import { Deadline, sleep } from "../../shared/time.ts";
import { act, type InputAction } from "../command/act.ts";
import type { Handlers } from "../command/command.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import type { Frame } from "../tab/engine-port.ts";
import { ZEN } from "../tab/filter.ts";
import type { Session } from "../tab/session.ts";

/** Changes what the arguments name, and keeps the rest. */
export async function choosePreset(session: Session, { preset, zen, environment }: PresetArgs): Promise<void> {
  if ((preset ?? zen ?? environment) === undefined) return;
  const before = session.preset;
  const name = preset ?? (zen ? "zen" : before.name);
  if (zen && name !== "zen")
    throw new Failure("invalid_args", `zen does not apply to the preset ${name}`, "choose the preset zen");
  const chosen = {
    name,
    zen: { ...(preset ? ZEN : before.zen), ...zen },
    environment: environment ?? (preset === "none" ? false : before.environment),
  };
  session.update({ preset: chosen });
  await Promise.all([rulesInForce(), ...[...session.tabs.values()].map((tab) => tab.filter.configure())]);
}

const LOOK_AGAIN_MS = 250;
/** Some dialogs hand over to a second one in a frame. */
const MOST_DIALOGS = 3;

async function answerIn(frame: Frame, accept: boolean, injected: Set<Frame>): Promise<Consent | undefined> {
  const injection = { target: { tabId: frame.tab.id, frameIds: [frame.id] }, injectImmediately: true };
  if (!injected.has(frame)) {
    injected.add(frame);
    await chrome.scripting.executeScript({ ...injection, files: ["consent-checks.js"], world: "MAIN" });
    await chrome.scripting.executeScript({ ...injection, files: ["consent.js"] });
  }
  const func = (accepts: boolean): Promise<Consent | undefined> => Reflect.get(globalThis, "omwConsent")(accepts);
  return (await chrome.scripting.executeScript({ ...injection, func, args: [accept] }))[0]?.result ?? undefined;
}

async function answerConsent(
  action: InputAction,
  accept: boolean,
  patience: Deadline,
): Promise<Omit<ConsentResult, "trusted">> {
  const { tab, events, command } = action;
  const injected = new Set<Frame>();
  let outcome: Consent | undefined;
  for (let dialogs = 0; dialogs < MOST_DIALOGS; ) {
    command.requireWanted();
    const frames = await tab.frames.reachable();
    let answers: (Consent | undefined)[] = [];
    await action.send(async () => {
      answers = await Promise.all(frames.map((frame) => answerIn(frame, accept, injected).catch(ignoreRefusal)));
    });
    const answer = answers.find((each) => each?.handled && !each.continues) ?? answers.find(Boolean);
    if (answer) [outcome, dialogs] = [answer, dialogs + 1];
    if (answer ? !answer.continues : patience.left === 0 || events.hasNewDocument) break;
    await sleep(LOOK_AGAIN_MS);
  }
  if (!outcome) return { found: false, handled: false };
  return { found: true, handled: outcome.handled && !outcome.continues, provider: outcome.provider, did: outcome.did };
}

export const presetActions = {
  async preset({ cmd, tabId, ...choice }, { session }) {
    const tab = tabId === undefined ? session.current : session.tab(tabId);
    if (tab?.borrowed)
      throw new Failure("borrowed_tab", "presets do not apply to a tab of the person's", "open the page in a task tab");
    if (!cmd) await choosePreset(session, choice);
    const { name, environment } = session.preset;
    const untried = { name, network: false, blocked: 0, allowed: 0, appliesOn: "navigation" } as const;
    return tab?.filter.status() ?? { ...untried, environmentState: environment ? "pending" : "off" };
  },

  consent: ({ choice, waitMs, ...args }, command) =>
    act(command, args, async (action) => {
      await action.enter(await action.tab.frames.main());
      action.trusted = false;
      return answerConsent(action, choice === "accept", new Deadline(Math.min(waitMs, command.deadline.left / 2)));
    }),
} satisfies Partial<Handlers>;
