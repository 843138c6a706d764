// The record of what sessions did: when, which action, where, and how it ended. It holds no argument and no page text.

import type { Activity, Deed, SessionActivity } from "../../protocol.gen.ts";
import { ignoreUnreachable } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { knownSession } from "../sessions/registry.ts";
import { loadRange, write } from "../storage/store.ts";
import type { Session } from "../tab/session.ts";

interface Entry extends Deed {
  session: string;
  identity: string;
  label: string;
}

const MOST_ENTRIES = 5000;
const KEPT_MS = 30 * 24 * 3600 * 1000;
const PLACE_LENGTH = 120;
/** Entries are written together, so that a quick series of actions does not wait behind the disk. */
const WRITE_MS = 200;
/** How many entries are written between two looks at their number. */
const TRIM_EVERY = 100;

const unwritten: Entry[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;
let count = 0;

function between(fromMs: number, toMs = Number.POSITIVE_INFINITY): IDBKeyRange {
  return IDBKeyRange.bound(["deed", fromMs], ["deed", toMs]);
}

/** A query is left out, since forms put typed values there. */
function placeOf({ access, masker }: Session, address: string | undefined): string | undefined {
  if (!address || !isWebUrl(address)) return undefined;
  const { host, pathname } = new URL(address);
  return masker.abridge(access.maySee(address) ? host + pathname.replace(/;.*/, "") : host, PLACE_LENGTH);
}

export function noteDeed(session: Session, deed: Omit<Deed, "place">, address: string | undefined): void {
  const { state, label } = session;
  unwritten.push({ ...deed, place: placeOf(session, address), session: state.name, identity: state.identity, label });
  timer ??= setTimeout(flush, WRITE_MS);
}

/** Also drops what is too old, and now and then what is too much. */
export function flush(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const entries = unwritten.splice(0);
  const change = (store: IDBObjectStore): void => {
    const trims = count === 0 || (count % TRIM_EVERY) + entries.length >= TRIM_EVERY;
    for (const entry of entries) store.put(entry, ["deed", entry.atMs, ++count]);
    store.delete(between(0, Date.now() - KEPT_MS));
    if (!trims) return;
    const keys = store.getAllKeys(between(0));
    keys.onsuccess = () => {
      for (const key of keys.result.slice(0, TRIM_EVERY - MOST_ENTRIES)) store.delete(key);
    };
  };
  return write(change).catch((error) => logFault(error, "saving the record"));
}

export async function clearRecord(): Promise<void> {
  unwritten.length = 0;
  await write((store) => store.delete(between(0)));
}

export async function readRecord(): Promise<Activity> {
  await flush();
  const entries = await loadRange<Entry>(between(0));
  const latestFirst = Map.groupBy(entries.reverse(), ({ identity }) => identity);
  return { sessions: await Promise.all([...latestFirst.values()].map(describe)) };
}

async function describe(latestFirst: Entry[]): Promise<SessionActivity> {
  const { session: name, identity, label } = latestFirst[0] as Entry;
  const deeds = latestFirst.reverse().map(({ atMs, action, place, outcome }) => ({ atMs, action, place, outcome }));
  const session = knownSession(name);
  const tab = session?.identity === identity ? session.current : undefined;
  const found = tab && (await chrome.tabs.get(tab.id).catch(ignoreUnreachable));
  return { session: name, label, deeds, tabId: tab?.id, title: found && tab.shown(found).title };
}
