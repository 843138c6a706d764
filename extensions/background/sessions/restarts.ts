// What a restart took from a session. Its next command is told, once, so that it never goes on unawares.

import { type CommandMessage, catalog, type ExtensionMessage } from "../../protocol.gen.ts";
import { Failure, toWire } from "../../shared/failure.ts";
import { intersect } from "../../shared/sites.ts";
import type { Runner } from "../connection/link.ts";
import { dropRecord, lostRecord, type SessionRecord } from "./ledger.ts";
import { commit, knownSession, remember, sessionNamed } from "./registry.ts";

function listed(things: string[]): string {
  return new Intl.ListFormat("en").format(things);
}

function lostWithBrowser({ had }: SessionRecord): string {
  return `the browser or the extension restarted, and the session lost its ${listed(had)}`;
}

/** Takes the session's losses, as a refusal of the command or as a note for its result. */
function takeLosses({ session: name, action, args, opens, oversees }: CommandMessage): Failure | string | undefined {
  const [record, recordings] = [lostRecord(name), knownSession(name)?.state.lostRecordings];
  if (oversees || !(record ?? recordings)) return undefined;
  const { state } = sessionNamed(name);
  dropRecord(name);
  state.lostRecordings = undefined;
  // They were an earlier session's, which was closed while the browser was away.
  if (opens) return undefined;
  state.narrowed = intersect(state.narrowed, record?.narrowed);
  void commit();
  if (record?.had.length) {
    const cause = lostWithBrowser(record);
    const startsAnew = action === "navigate" && !("tabId" in args) && String(record.had) === "tabs";
    if (startsAnew || action === "close_session") return cause;
    return new Failure("no_tab", cause, "nothing ran: navigate, and set again what you need");
  }
  if (!recordings || action === "close_session") return undefined;
  const cause = `the extension restarted, which ended ${listed(recordings)}`;
  return new Failure("state_mismatch", cause, "nothing ran, and the tabs are as they were: send the command again");
}

/** Tells of earlier losses, and saves what each command changed against the next restart. */
export function acrossRestarts(run: Runner): Runner {
  return async (message, send, cancelled) => {
    const loss = takeLosses(message);
    if (loss instanceof Failure) {
      const dispatched = catalog[message.action].changesPage ? false : undefined;
      return send({ type: "reply", id: message.id, error: { ...toWire(loss), dispatched } });
    }
    const answer = (sent: ExtensionMessage): void => {
      if (sent.type !== "reply") return void send(sent);
      remember(knownSession(message.session));
      if (!loss) send(sent);
      else if (sent.error) send({ ...sent, error: { ...sent.error, message: `${sent.error.message}; ${loss}` } });
      else send({ ...sent, result: { ...sent.result, note: loss } });
    };
    return run(message, answer, cancelled);
  };
}
