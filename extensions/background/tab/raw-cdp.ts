// Who may use raw CDP, and what the rest of the background knows of a CDP client.
import { Failure } from "../../shared/failure.ts";
import { settings } from "../storage/settings.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";

/** A program that speaks CDP to one tab of a session, or to all of them. Actions keep out of what it holds. */
export interface RawClient {
  /** Whether it holds the whole session, tabs to come included. */
  readonly isWhole: boolean;
  holds(tabId: number): boolean;
  /** Whether it has just sent the tab something that could open a popup. */
  isActingIn(tab: Tab): boolean;
  joined(tab: Tab): void;
  left(tab: Tab): Promise<void> | undefined;
  /** Disconnects it and frees its tabs. */
  end(why: string): void;
}

/** Ends the session's clients if it may no longer have any. */
export function reviewClients(session: Session): void {
  const why = session.stopped
    ? "the person has stopped this session"
    : session.closed
      ? "the session was closed"
      : session.clients.size && rawRefusal(session)?.message;
  if (why) for (const client of session.clients) client.end(why);
}

/** Why raw CDP is refused, to one session or to all. */
export function rawRefusal(session?: Session): Failure | undefined {
  if (!settings.allowRawCDP) {
    const hint = "ask the person to turn on Allow raw CDP in the extension's settings";
    return new Failure("unsupported", "this needs Allow raw CDP, which is off", hint);
  }
  if (!settings.allowedSites.length && !session?.access.listed) return undefined;
  const limit = settings.allowedSites.length ? "Allowed sites is set" : "the session has narrowed its sites";
  return new Failure(
    "unsupported",
    `raw CDP is refused while ${limit}, since it could leave them`,
    "use other actions",
  );
}
