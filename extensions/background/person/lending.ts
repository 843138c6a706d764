// Which of the person's tabs a session may borrow without asking.

import { logFault } from "../../shared/faults.ts";
import { settings } from "../storage/settings.ts";
import { siteOf } from "../tab/access.ts";
import type { Session } from "../tab/session.ts";

const WITHDRAWN = true;

/** By tab: the site on which the person offered it from the popup, or that they took it back with Stop. */
let marks: Record<number, string | typeof WITHDRAWN> = {};

export async function restoreLending(): Promise<void> {
  ({ marks = {} } = await chrome.storage.session.get<{ marks?: typeof marks }>("marks"));
}

function mark(tabId: number, value: string | typeof WITHDRAWN | undefined): void {
  if (marks[tabId] === value) return;
  if (value === undefined) delete marks[tabId];
  else marks[tabId] = value;
  chrome.storage.session.set({ marks }).catch(logFault);
}

export function offerTab(tabId: number, url: string): void {
  mark(tabId, siteOf(url));
}

export function withdrawTab(tabId: number): void {
  mark(tabId, WITHDRAWN);
}

export function unmarkTab(tabId: number): void {
  mark(tabId, undefined);
}

export function isWithdrawn(tabId: number): boolean {
  return marks[tabId] === WITHDRAWN;
}

export function offeredTabs(): number[] {
  return Object.keys(marks)
    .map(Number)
    .filter((tabId) => !isWithdrawn(tabId));
}

export function mayBorrow(session: Session, tabId: number, site: string): boolean {
  if (isWithdrawn(tabId)) return false;
  const isLent = session.state.lentTabs?.includes(tabId) === true && session.access.toSite(site) === "granted";
  return isLent || marks[tabId] === site || settings.allSites;
}

/** A lent tab brings its site with it, for this session. */
export function lendTab(session: Session, tabId: number, site: string): void {
  const { lentTabs = [], grantedSites = [], declinedTabs = [] } = session.state;
  unmarkTab(tabId);
  session.update({
    lentTabs: [...new Set(lentTabs).add(tabId)],
    declinedTabs: declinedTabs.filter((id) => id !== tabId),
    grantedSites: session.access.toSite(site) === "undecided" ? [...grantedSites, site] : grantedSites,
  });
}
