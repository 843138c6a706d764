// Carries out what the person decides about sessions, sites and tabs.

import { releaseTab } from "./command/tab-strip.ts";
import { showAll } from "./person/activity.ts";
import { offerTab, unmarkTab, withdrawTab } from "./person/lending.ts";
import { reviewQuestions } from "./person/questions.ts";
import { saved } from "./sessions/persistence.ts";
import { heldTabs, knownSession, sessionNamed, stoppedByPerson } from "./sessions/registry.ts";
import { changeSettings, settings } from "./storage/settings.ts";
import { reviewClients } from "./tab/raw-cdp.ts";

/** Call when what sessions may use has changed. */
export function applyAccess(hasNarrowed: boolean): void {
  // A frame is checked against the sites when it is connected.
  if (hasNarrowed) for (const tab of heldTabs()) tab.frames.recheck();
  reviewQuestions();
  showAll();
}

export async function revoke(site: string, name?: string): Promise<void> {
  const without = (sites: string[] = []): string[] => sites.filter((each) => each !== site);
  const session = name === undefined ? undefined : knownSession(name);
  session?.update({ grantedSites: without(session.state.grantedSites) });
  const stored =
    name === undefined &&
    changeSettings({ grantedSites: without(settings.grantedSites), refusedSites: without(settings.refusedSites) });
  applyAccess(true);
  await stored;
}

export async function offer(tabId: number, offered: boolean): Promise<void> {
  if (offered) offerTab(tabId, (await chrome.tabs.get(tabId)).url ?? "");
  else unmarkTab(tabId);
  applyAccess(false);
}

export async function stop(name: string): Promise<void> {
  const session = sessionNamed(name);
  const stored = changeSettings({ stopped: [...new Set([...settings.stopped, name])] });
  reviewClients(session);
  reviewQuestions();
  for (const tabId of session.tabs.keys()) withdrawTab(tabId);
  await Promise.all([stored, ...[...session.tabs.values()].map((tab) => releaseTab(tab, stoppedByPerson()))]);
  session.update({ currentTabId: undefined, handoff: undefined, grantedSites: undefined, lentTabs: undefined });
  await saved(session);
}
