// Runs one command and answers it exactly once, by its deadline.

import {
  type ActionName,
  type Actions,
  type CommandMessage,
  catalog,
  type OnTab,
  type ReplyMessage,
  type WireError,
} from "../protocol.gen.ts";
import { Failure, hasCode, toWire } from "../shared/failure.ts";
import { logFault } from "../shared/faults.ts";
import { intersect, parseSites } from "../shared/sites.ts";
import { atMost } from "../shared/time.ts";
import { handlers } from "./actions/all.ts";
import { withApproval } from "./command/approval.ts";
import { Command, type Handler } from "./command/command.ts";
import { Tracer } from "./command/replay-trace.ts";
import type { Send } from "./connection/link.ts";
import { filmOutcome, isFilmed } from "./film/filming.ts";
import { masked } from "./masking.ts";
import { showAction, showAll } from "./person/activity.ts";
import { noteDeed } from "./person/record.ts";
import { noteCall, requireSamePlace } from "./sessions/callers.ts";
import { rulesInForce, saved } from "./sessions/persistence.ts";
import { sessionNamed } from "./sessions/registry.ts";
import { changeSettings, settings } from "./storage/settings.ts";
import { Unapproved } from "./tab/access.ts";

const RESULT_LIMIT = 32 << 20;

export async function runCommand(message: CommandMessage, send: Send, cancelled: AbortSignal): Promise<void> {
  const { id, action } = message;
  const session = sessionNamed(message.session);
  const command = new Command(message, session, send);
  const tracer = new Tracer(message, session);
  const overdue = Promise.withResolvers<never>();
  const giveUp = (): void => overdue.reject(command.overdue);
  const timer = setTimeout(giveUp, command.deadline.left);
  cancelled.addEventListener("abort", giveUp);
  const atMs = Date.now();
  const startedAt = session.tabs.get((message.args as OnTab).tabId ?? session.state.currentTabId ?? -1)?.url;
  let reply: ReplyMessage;
  try {
    const result = await Promise.race([perform(message, command, tracer), overdue.promise]);
    if (JSON.stringify(result).length > RESULT_LIMIT - 1024) {
      throw new Failure("result_too_large", "the result is over 32 MiB", "ask for less at a time");
    }
    reply = { type: "reply", id, result };
  } catch (error) {
    logFault(error, action);
    const reportsDispatch = catalog[action].changesPage || hasCode(error, "outcome_unknown");
    reply = {
      type: "reply",
      id,
      error: { ...wireError(error, command), dispatched: reportsDispatch ? command.dispatched : undefined },
    };
  }
  clearTimeout(timer);
  tracer.end();
  send({
    ...(catalog[action].unmasked ? reply : masked(reply, session.masker)),
    trace: reply.error ? undefined : tracer.result(),
  });
  command.finish();
  if (message.ancestors) noteCall(session, message.ancestors);
  if (!message.oversees)
    noteDeed(session, { atMs, action, outcome: reply.error?.code ?? "ok" }, command.destination ?? startedAt);
}

async function perform(
  { action, args, allow, client, ancestors }: CommandMessage,
  command: Command,
  tracer: Tracer,
): Promise<Actions[ActionName]["result"]> {
  const { scope, needsScripts, defaults } = catalog[action];
  const { state, stopped } = command.session;
  if (client && client !== state.client) command.session.update({ client });
  command.requireRunning();
  if (ancestors) requireSamePlace(command.session, ancestors);
  // A session that has gone on to other work is no longer waiting for that answer.
  if (state.handoff && state.handoff.status !== "waiting" && scope !== "session")
    command.session.update({ handoff: undefined });
  if (stopped) await changeSettings({ stopped: settings.stopped.filter((name) => name !== state.name) });
  if (!settings.hasWorked) void changeSettings({ hasWorked: true }).then(showAll);
  const narrowed = intersect(state.narrowed, parseSites(allow));
  if (JSON.stringify(narrowed) !== JSON.stringify(state.narrowed)) command.session.update({ narrowed });
  // Rules that the browser refused are tried again here, so that no page is worked in without them.
  if (scope !== "session" && command.session.access.isLimited) await rulesInForce();
  if (needsScripts) command.requireScripts(action);
  const tab =
    scope === "session" ? undefined : command.session.tabs.get((args as OnTab).tabId ?? state.currentTabId ?? -1);
  if (tab) {
    showAction(tab, action);
    command.finished.addEventListener("abort", () => showAction(tab, undefined));
    await Promise.all([tracer.follow(tab).catch(logFault), tab.driver.use?.()]);
  }
  const result = await withApproval(
    command,
    () => (handlers[action] as Handler<ActionName>)({ ...defaults, ...args }, command),
    () => !command.dispatched,
  );
  if (isFilmed(command.session)) await atMost(command.timeToWait(), filmOutcome(command.session, action));
  await saved(command.session);
  const missed = catalog[action].tellsChanges ? tab?.takeMissed() : undefined;
  if (!missed?.length) return result;
  const { changes } = result as { changes?: string };
  return { ...result, changes: [...missed, ...(changes ? [changes] : [])].join("\n") };
}

/** `approval_pending` promises that nothing happened. */
function wireError(error: unknown, { dispatched }: Command): WireError {
  if (!(error instanceof Unapproved && dispatched)) return toWire(error);
  const message = `the action began, and stopped at ${error.site}, which the person has not granted`;
  return { code: "domain_blocked", message, hint: "look at the page; using that site asks the person" };
}
