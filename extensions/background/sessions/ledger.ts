// A record of each open session that outlives the browser: enough to say what it lost, and no address or header.

import { logFault } from "../../shared/faults.ts";
import type { Sites } from "../../shared/sites.ts";
import { RefNumbers } from "../storage/ref-numbers.ts";
import { load, save } from "../storage/store.ts";
import type { Session } from "../tab/session.ts";

export interface SessionRecord {
  name: string;
  /** What the session would miss, in words. */
  had: string[];
  /** Carried over, since a restart must not widen a session. */
  narrowed?: Sites;
}

/** As many sessions as a browser can have. */
const MOST_LOST = 128;
/** Sessions of an earlier run of the browser that have not been heard from, oldest first. */
const lost = new Map<string, SessionRecord>();
let written = { text: "[]", done: Promise.resolve<unknown>(undefined) };

function recordOf({ state: { name, narrowed, preset, headers = {}, routes = [] }, tabs }: Session): SessionRecord {
  const each = [...tabs.values()];
  const has = {
    tabs: each.length,
    preset,
    routes: routes.length,
    "extra headers": Object.keys(headers).length,
    "device emulation": each.some((tab) => tab.device),
    "console log": each.some((tab) => tab.logs.started.includes("console")),
    "network log": each.some((tab) => tab.logs.started.includes("network")),
  };
  return { name, narrowed, had: Object.entries(has).flatMap(([what, present]) => (present ? [what] : [])) };
}

/** Finds the sessions that are on record and did not survive. */
export async function readLedger(survives: (name: string) => boolean): Promise<void> {
  const records = (await load<SessionRecord[]>("sessions")) ?? [];
  written.text = JSON.stringify(records);
  const gone = records.filter(({ name }) => !survives(name));
  for (const record of gone.slice(-MOST_LOST)) lost.set(record.name, record);
  for (const { name } of gone.slice(0, -MOST_LOST)) void new RefNumbers(name).forget();
}

/** A full disk is no reason to stop work in the browser, so this never fails. */
export function writeLedger(sessions: Session[]): Promise<unknown> {
  const live = sessions.map(recordOf).filter(({ name, had, narrowed }) => !lost.has(name) && (had.length || narrowed));
  const records = [...lost.values(), ...live];
  const text = JSON.stringify(records);
  const failed = (error: unknown): void => {
    logFault(error, "saving the sessions");
    written.text = "";
  };
  if (text !== written.text) written = { text, done: save("sessions", records).catch(failed) };
  return written.done;
}

export function lostRecord(name: string): SessionRecord | undefined {
  return lost.get(name);
}

export function dropRecord(name: string): void {
  lost.delete(name);
}
