// Keeps the stored sessions and the browser's request rules in step with the sessions in memory. Whoever owns a piece
// of state announces its changes, so nobody has to ask for a save.

import { logFault } from "../../shared/faults.ts";
import { atMost } from "../../shared/time.ts";
import { settings, settingsChanged } from "../storage/settings.ts";
import { reviewClients } from "../tab/raw-cdp.ts";
import { type Session, type SessionState, sessionChanged } from "../tab/session.ts";
import type { SavedTab } from "../tab/tab.ts";
import { readLedger, writeLedger } from "./ledger.ts";
import { addSession, allSessions, asFound, heldTabs, hold } from "./registry.ts";
import { applyRules, type TabRules } from "./request-rules.ts";
import { slots } from "./slots.ts";

interface Stored {
  state: SessionState;
  tabs: SavedTab[];
}

const RESTORE_MS = 2000;

let lastStored = "";
/** The changes of one turn are applied together. */
let due: Promise<unknown> | undefined;
const saving = new WeakMap<Session, Promise<unknown>>();

function applySoon(): Promise<unknown> {
  due ??= Promise.resolve().then(() => {
    due = undefined;
    for (const session of allSessions()) reviewClients(session);
    return Promise.all([store(), rulesInForce().catch(logFault)]);
  });
  return due;
}

function noteChange(session: Session): void {
  saving.set(session, applySoon());
}

/** Resolves once the session's changes so far would survive a restart. Never fails. */
export async function saved(session: Session): Promise<void> {
  await saving.get(session);
}

/** Resolves once the browser enforces the sessions' rules as they are now. Await it before a request could leave. */
export function rulesInForce(): Promise<void> {
  const held = heldTabs().map(({ id }) => id);
  return applyRules(allSessions().flatMap((session) => rulesOf(session, held)));
}

function rulesOf({ tabs, access, state, preset, tabsBeforePopups }: Session, held: number[]): TabRules[] {
  const ruled = [...tabs.values()].filter((tab) => !tab.isHandedOff && !(tab.borrowed && settings.paused));
  const own = ruled.filter((tab) => !tab.borrowed).map(({ id }) => id);
  const newTabsBesides =
    tabsBeforePopups && !settings.paused ? [...new Set([...tabsBeforePopups, ...held])] : undefined;
  return [
    { tabIds: ruled.map(({ id }) => id), sites: access.listed, newTabsBesides },
    // In a borrowed tab, it may be the person who goes to a site that they refuse to agents.
    { tabIds: own, refused: settings.refusedSites, withoutScripts: preset.name === "zen" && preset.zen.javascript },
    { tabIds: [...tabs.values()].filter((tab) => !tab.borrowed).map(({ id }) => id), headers: state.headers },
  ];
}

async function store(): Promise<void> {
  const all = allSessions();
  const sessions = all.map(
    ({ state, tabs }): Stored => ({ state, tabs: [...tabs.values()].map((tab) => tab.saved()) }),
  );
  const text = JSON.stringify(sessions);
  const isNew = text !== lastStored;
  lastStored = text;
  await Promise.all([isNew && chrome.storage.session.set({ sessions }), writeLedger(all)]).catch((error) => {
    lastStored = "";
    logFault(error);
  });
}

/** Brings back the sessions of an earlier background, and saves every change from then on. */
export async function restoreSessions(): Promise<void> {
  const { sessions: stored = [] } = await chrome.storage.session.get<{ sessions?: Stored[] }>("sessions");
  const open = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  await readLedger((name) => stored.some(({ state }) => state.name === name));
  const resuming: Promise<unknown>[] = [];
  for (const { state, tabs } of stored) {
    const session = addSession(state);
    for (const before of tabs) {
      const alive = open.get(before.id);
      if (!alive) continue;
      if (!before.borrowed) slots.occupy();
      const tab = hold(session, { ...before, ...asFound(alive) });
      resuming.push(Promise.all([tab.filter.configure(), tab.device && tab.driver.attach()]));
      for (const kind of before.logs)
        session.update({ lostLogs: [...(session.state.lostLogs ?? []), `the ${kind} log of tab ${tab.id}`] });
    }
  }
  sessionChanged.listen(noteChange);
  settingsChanged.listen(applySoon);
  // No command runs before presets and emulation are back, unless a stuck tab holds that up.
  await Promise.all([applySoon(), atMost(RESTORE_MS, Promise.allSettled(resuming))]);
}
