// All sessions, and which holds which tab.

import { Failure } from "../../shared/failure.ts";
import { Signal } from "../../shared/signal.ts";
import { Session, type SessionState, sessionChanged } from "../tab/session.ts";
import { Tab, type TabStart } from "../tab/tab.ts";
import { slots } from "./slots.ts";

const sessions = new Map<string, Session>();
const tabs = new Map<number, Tab>();

export const tabHeld = new Signal<Tab>();
export const tabLetGo = new Signal<Tab>();

export function knownSession(name: string): Session | undefined {
  return sessions.get(name);
}

export function sessionNamed(name: string): Session {
  return sessions.get(name) ?? addSession({ name, identity: crypto.randomUUID() });
}

export function addSession(state: SessionState): Session {
  const session = new Session(state);
  sessions.set(state.name, session);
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
export function hold(session: Session, start: TabStart): Tab {
  const tab = new Tab(session, start);
  tabs.set(tab.id, tab);
  session.tabs.set(tab.id, tab);
  for (const client of session.clients) client.joined(tab);
  sessionChanged.emit(session);
  tabHeld.emit(tab);
  void tab.filter.configure();
  return tab;
}

/** A tab as the browser describes it, for `hold`. */
export function asFound({ id = -1, url, discarded }: chrome.tabs.Tab): Pick<TabStart, "id" | "url" | "discarded"> {
  return { id, url: url || undefined, discarded };
}

/** Ends the session's hold on a tab, whether or not the tab still exists. */
export async function letGo(tab: Tab, why?: Failure): Promise<void> {
  if (!tabs.delete(tab.id)) return;
  tab.session.tabs.delete(tab.id);
  if (!tab.borrowed) slots.free();
  if (!tab.borrowed && tab.session.tabs.values().every(({ borrowed }) => borrowed))
    tab.session.update({ routes: undefined });
  sessionChanged.emit(tab.session);
  tabLetGo.emit(tab);
  await Promise.all([
    ...[...tab.session.clients].map((client) => client.left(tab)),
    tab.end(why ?? new Failure("tab_missing", `tab ${tab.id} was closed or released`, "use list_tabs, or navigate")),
  ]);
}

export async function forget(session: Session): Promise<void> {
  sessions.delete(session.state.name);
  sessionChanged.emit(session);
  await session.refNumbers.forget();
}
