// What a restart took from a session. Its next command is told, once, so that it never goes on unawares.

import { type CommandMessage, catalog, type ExtensionMessage, type Lacking } from "../../protocol.gen.ts";
import { Failure, toWire } from "../../shared/failure.ts";
import { joinNotes } from "../../shared/gaps.ts";
import { intersect } from "../../shared/sites.ts";
import type { Runner } from "../connection/link.ts";
import { dropRecord, lostRecord, type SessionRecord } from "./ledger.ts";
import { knownSession, sessionNamed } from "./registry.ts";

function listed(things: string[]): string {
  return new Intl.ListFormat("en").format(things);
}

function lostWithBrowser({ had }: SessionRecord): string {
  return `the browser or the extension restarted, and the session lost its ${listed(had)}`;
}

/** Takes the session's losses, as a refusal of the command or as a note for its result. */
function takeLosses({ session: name, action, args, opens, oversees }: CommandMessage): Failure | string | undefined {
  const [record, logs] = [lostRecord(name), knownSession(name)?.state.lostLogs];
  if (oversees || !(record ?? logs)) return undefined;
  const session = sessionNamed(name);
  dropRecord(name);
  session.update({ lostLogs: undefined });
  // They were an earlier session's, which was closed while the browser was away.
  if (opens) return undefined;
  session.update({ narrowed: intersect(session.state.narrowed, record?.narrowed) });
  if (record?.had.length) {
    const cause = lostWithBrowser(record);
    const startsAnew = action === "navigate" && !("tabId" in args) && String(record.had) === "tabs";
    if (startsAnew || action === "close_session") return cause;
    return new Failure("no_tab", cause, "nothing ran: navigate, and set again what you need");
  }
  if (!logs || action === "close_session") return undefined;
  const cause = `the extension restarted, which ended ${listed(logs)}`;
  return new Failure("state_mismatch", cause, "nothing ran, and the tabs are as they were: send the command again");
}

/** Tells of earlier losses before, or along with, a command's own answer. */
export function acrossRestarts(run: Runner): Runner {
  return async (message, send, cancelled) => {
    const loss = takeLosses(message);
    if (loss instanceof Failure) {
      const dispatched = catalog[message.action].changesPage ? false : undefined;
      return send({ type: "reply", id: message.id, error: { ...toWire(loss), dispatched } });
    }
    const answer = (sent: ExtensionMessage): void => {
      if (sent.type !== "reply" || !loss) send(sent);
      else if (sent.error) send({ ...sent, error: { ...sent.error, message: `${sent.error.message}; ${loss}` } });
      else
        send({
          ...sent,
          result: { ...sent.result, note: joinNotes(loss, (sent.result as Lacking).note) },
        });
    };
    return run(message, answer, cancelled);
  };
}
