// Shell agents that name no session share one. Each is told, once, when another has taken it to a different page.

import { Failure } from "../../shared/failure.ts";
import type { Session } from "../tab/session.ts";

interface Call {
  ancestors: number[];
  /** Where the call left the session. */
  place: string;
}

const MOST_CALLS = 32;
const calls = new WeakMap<Session, Call[]>();

function placeOf({ current }: Session): string {
  return `${current?.id} ${current?.url}`;
}

function kinship(a: number[], b: number[]): number {
  const parting = a.findIndex((pid, at) => pid !== b[at]);
  return parting < 0 ? a.length : parting;
}

/** A shell may be new for each command, so a caller's last call is the latest of those nearest to it in the process tree. */
export function requireSamePlace(session: Session, ancestors: number[]): void {
  const earlier = calls.get(session) ?? [];
  const nearest = Math.max(...earlier.map((call) => kinship(call.ancestors, ancestors)));
  const own = earlier.findLast((call) => kinship(call.ancestors, ancestors) === nearest);
  if (own?.place === earlier.at(-1)?.place) return;
  const { current, state } = session;
  throw new Failure(
    "state_mismatch",
    `another program also uses session ${state.name}, which is now ${current ? `at ${current.shown(current).url}` : "without a tab"}`,
    "nothing ran: add --session with a name of your own to every command, and open your page again",
  );
}

export function noteCall(session: Session, ancestors: number[]): void {
  const others = (calls.get(session) ?? []).filter((call) => String(call.ancestors) !== String(ancestors));
  // A caller that is busy must not push out the only call of one that is thinking.
  const repeat = others.findIndex((call, at) => call.place === others[at + 1]?.place);
  if (others.length >= MOST_CALLS) others.splice(Math.max(0, repeat), 1);
  calls.set(session, [...others, { ancestors, place: placeOf(session) }]);
}
