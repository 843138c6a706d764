// All sessions, and which holds which tab.
import { Failure } from "../../shared/failure.ts";
import { atMost, ignore } from "../../shared/time.ts";
import { showTab } from "../person/activity.ts";
import { endHandoff } from "../person/handoffs.ts";
import { reviewClients } from "../tab/raw-cdp.ts";
import { Session, type SessionState } from "../tab/session.ts";
import { type SavedTab, Tab } from "../tab/tab.ts";
import { readLedger, writeLedger } from "./ledger.ts";
import { applyRules } from "./request-rules.ts";
import { slots } from "./slots.ts";

interface Stored {
  state: SessionState;
  tabs: SavedTab[];
}

const RESTORE_MS = 2000;
const sessions = new Map<string, Session>();
const tabs = new Map<number, Tab>();
/** Each session as it was last saved, in JSON. */
const saved = new WeakMap<Session, string>();

export function knownSession(name: string): Session | undefined {
  return sessions.get(name);
}

export function sessionNamed(name: string): Session {
  const session = sessions.get(name) ?? new Session({ name, identity: crypto.randomUUID() });
  sessions.set(name, session);
  return session;
}

export function allSessions(): Session[] {
  return [...sessions.values()];
}

export function stoppedByPerson(): Failure {
  return new Failure("forbidden", "the person has stopped this session", "tell them; only they can resume it");
}

export function heldTab(tabId: number): Tab | undefined {
  return tabs.get(tabId);
}

export function heldTabs(): Tab[] {
  return [...tabs.values()];
}

/** The caller has taken a slot for a task tab. */
export function hold(session: Session, { id = -1, url, discarded }: chrome.tabs.Tab, borrowed: boolean): Tab {
  const tab = new Tab(id, session, borrowed);
  tab.url = url || tab.url;
  tab.discarded = discarded;
  tabs.set(id, tab);
  session.tabs.set(id, tab);
  for (const client of session.clients) client.joined(tab);
  queueMicrotask(() => showTab(id));
  void tab.filter.configure();
  return tab;
}

/** Ends the session's hold on a tab, whether or not the tab still exists. */
export async function letGo(tab: Tab, why?: Failure): Promise<void> {
  if (!tabs.delete(tab.id)) return;
  tab.session.tabs.delete(tab.id);
  if (!tab.borrowed) slots.free();
  showTab(tab.id);
  await Promise.all([
    ...[...tab.session.clients].map((client) => client.left(tab)),
    tab.isHandedOff && endHandoff(tab.session, "cancelled"),
    tab.end(why ?? new Failure("tab_missing", `tab ${tab.id} was closed or released`, "use list_tabs, or navigate")),
  ]);
}

export async function forget(session: Session): Promise<void> {
  sessions.delete(session.state.name);
  await Promise.all([session.refNumbers.forget(), commit()]);
}

function toStored({ state, tabs }: Session): Stored {
  return { state, tabs: [...tabs.values()].map((tab) => tab.saved()) };
}

function saveAll(): Promise<unknown> {
  const all = allSessions();
  for (const session of all) saved.set(session, JSON.stringify(toStored(session)));
  return Promise.all([chrome.storage.session.set({ sessions: all.map(toStored) }), writeLedger(all)]);
}

/** Saves a session if it has changed. */
export function remember(session: Session | undefined): void {
  if (session && saved.get(session) !== JSON.stringify(toStored(session))) saveAll().catch(ignore);
}

/** Saves the sessions and brings the browser's request rules in line with them. */
export async function commit(): Promise<void> {
  const all = [...sessions.values()];
  for (const session of all) reviewClients(session);
  const existing = all.some((session) => session.mayOpenPopups)
    ? (await chrome.tabs.query({})).map(({ id = -1 }) => id)
    : [];
  const rules = all.flatMap(({ tabs, sites, state, preset, mayOpenPopups }) => [
    { tabIds: [...tabs.keys()], sites, newTabsBesides: mayOpenPopups ? existing : undefined },
    {
      tabIds: [...tabs.values()].filter((tab) => !tab.borrowed).map((tab) => tab.id),
      headers: state.headers,
      withoutScripts: preset.name === "zen" && preset.zen.javascript,
    },
  ]);
  await Promise.all([saveAll(), applyRules(rules)]);
}

export async function restoreSessions(): Promise<void> {
  const { sessions: stored = [] } = await chrome.storage.session.get<{ sessions?: Stored[] }>("sessions");
  const open = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  await readLedger((name) => stored.some(({ state }) => state.name === name));
  const resuming: Promise<unknown>[] = [];
  for (const { state, tabs } of stored) {
    const session = new Session(state);
    sessions.set(state.name, session);
    for (const before of tabs) {
      const alive = open.get(before.id);
      if (!alive) continue;
      if (!before.borrowed) slots.occupy();
      resuming.push(hold(session, alive, before.borrowed).resume(before));
      for (const kind of before.recordings ?? [])
        state.lostRecordings = [...(state.lostRecordings ?? []), `the ${kind} recording of tab ${before.id}`];
    }
  }
  // No command runs before presets and emulation are back, unless a stuck tab holds that up.
  await Promise.all([commit(), atMost(RESTORE_MS, Promise.allSettled(resuming))]);
}
