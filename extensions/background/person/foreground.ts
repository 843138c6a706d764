// Which tab the person has in front of them, so that it can be put back when a session's tab takes its place.

import { Failure, ignoreRefusal, ignoreUnreachable } from "../../shared/failure.ts";
import { sleep } from "../../shared/time.ts";
import { heldTab } from "../sessions/registry.ts";
import { settings } from "../storage/settings.ts";
import type { AttentionLevel } from "../tab/attention.ts";
import type { Tab } from "../tab/tab.ts";

interface Activation {
  tabId: number;
  at: number;
  /** The tab that was active until then. */
  displaced?: number;
  attentionBefore: AttentionLevel;
}

/** An activation this close to a dialog is the browser's doing, not the person's. */
const GRAB_MS = 500;
/** A tab that is in front for less than this has not been seen. */
const GLANCE_MS = 1000;
const latest = new Map<number, Activation>();

export function noteActivation({ tabId, windowId }: { tabId: number; windowId: number }): void {
  const before = latest.get(windowId)?.tabId;
  if (before === tabId) return;
  const tab = heldTab(tabId);
  latest.set(windowId, {
    tabId,
    at: performance.now(),
    displaced: before,
    attentionBefore: tab?.attention.level ?? "none",
  });
  if (!tab || tab.location.isFresh || tab.attention.isBeingShown) return;
  void judge(tab, before);
}

/** A browser also activates a tab by itself, when the one in front closes. */
async function judge(tab: Tab, displaced: number | undefined): Promise<void> {
  const wasChosen =
    displaced === undefined || (await chrome.tabs.get(displaced).catch(ignoreUnreachable)) !== undefined;
  if (wasChosen) tab.attention.used();
  else {
    await sleep(GLANCE_MS);
    if (isInFront(tab.id)) tab.attention.shown();
  }
}

export async function noteActiveTabs(): Promise<void> {
  for (const { id, windowId } of await chrome.tabs.query({ active: true })) {
    if (id !== undefined && !latest.has(windowId))
      latest.set(windowId, { tabId: id, at: -GRAB_MS, attentionBefore: "none" });
  }
}

/** The window's active tab, or, if that is the intruder, the one before it. */
export function activeBefore(intruder: number, windowId: number): number | undefined {
  const activation = latest.get(windowId);
  return activation?.tabId === intruder ? activation.displaced : activation?.tabId;
}

/** Call as the browser may bring the tab to the front. The returned function undoes that, if it did. */
export function expectFocusGrab(tab: Tab): () => void {
  const since = performance.now();
  return () => {
    const grab = latest.values().find(({ tabId, at }) => tabId === tab.id && Math.abs(at - since) < GRAB_MS);
    if (grab?.displaced === undefined) return;
    const forget = (): void => tab.attention.revertTo(grab.attentionBefore);
    forget();
    // Again, since the activation may still be being judged.
    chrome.tabs.update(grab.displaced, { active: true }).then(forget, ignoreRefusal);
  };
}

/** Call before asking the person to do something in a tab. */
export function requireWindow(): void {
  if (settings.headless) {
    const hint = "work in the person's own browser, or in one that was started with a window";
    throw new Failure("unsupported", "this browser is headless, so the person could not see the tab", hint);
  }
}

/** Brings a tab to the front, at the session's request. */
export async function show(tab: Tab): Promise<void> {
  const { windowId } = await chrome.tabs.get(tab.id);
  await tab.attention.showBy(() =>
    Promise.all([chrome.tabs.update(tab.id, { active: true }), chrome.windows.update(windowId, { focused: true })])
      // The activation event may follow the answer; noting it here first makes it a repeat.
      .finally(() => noteActivation({ tabId: tab.id, windowId })),
  );
}

export function isInFront(tabId: number): boolean {
  return latest.values().some((activation) => activation.tabId === tabId);
}
