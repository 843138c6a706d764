// Shows the person which tabs are controlled and what happens in them. Nothing here is waited for by an action.

import type { Activity, Layer } from "../../overlay/layer.ts";
import { type ActionName, catalog } from "../../protocol.gen.ts";
import { logFault } from "../../shared/faults.ts";
import { Signal } from "../../shared/signal.ts";
import type { LinkState } from "../connection/link.ts";
import { allSessions, heldTab, heldTabs } from "../sessions/registry.ts";
import { settings } from "../storage/settings.ts";
import { driver } from "../tab/driver.ts";
import { type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import type { Tab } from "../tab/tab.ts";
import { isInFront } from "./foreground.ts";
import { setBadge, setToolbar } from "./toolbar.ts";
import { raiseWindow } from "./windows.ts";

const RENEW_MS = 30_000;
const UNWATCHED_MS = 120;
const AFTER_REPLY_MS = 15;

let link: LinkState = "connecting";
/** Tabs with an icon of their own. No API takes one back in Chrome, so they are kept in step with the rest. */
const marked = new Set<number>();
/** Tabs whose layer is behind, and the timer that will draw it. */
const undrawn = new WeakMap<Tab, ReturnType<typeof setTimeout>>();
/** Tabs whose icon is set when their layer is next drawn. */
const staleIcons = new WeakSet<Tab>();
/** The action that is running in each tab. */
const running = new WeakMap<Tab, ActionName>();

/** For the extension's own pages, which show the same things. */
export const activityChanged = new Signal();

export function actionIn(tab: Tab): ActionName | undefined {
  return running.get(tab);
}

export function startActivity(): void {
  setInterval(() => {
    for (const tab of heldTabs()) drawLayer(tab);
  }, RENEW_MS);
  activityChanged.listen(() =>
    setBadge(
      allSessions().reduce(
        (sum, { state }) => sum + (state.questions?.length ?? 0) + Number(state.handoff?.status === "waiting"),
        0,
      ),
    ),
  );
}

export function showLink(state: LinkState): void {
  link = state;
  setToolbar(state);
  showAll();
}

export function showAll(): void {
  for (const tabId of new Set([...marked, ...heldTabs().map(({ id }) => id)])) showTab(tabId);
  activityChanged.emit();
}

/** Call when a tab is taken, let go, or has a new document, which resets its icon. */
export function showTab(tabId: number): void {
  const tab = heldTab(tabId);
  marked.add(tabId);
  // Setting an icon holds up the browser's own thread, and nobody sees that of a tab in the background.
  if (tab && actionIn(tab) && !isInFront(tabId)) staleIcons.add(tab);
  else setIcon(tabId);
  if (tab) drawSoon(tab);
  activityChanged.emit();
}

function setIcon(tabId: number): void {
  setToolbar(link, tabId, link === "connected" ? heldTab(tabId)?.session.label : undefined);
}

export function forgetTab(tabId: number): void {
  marked.delete(tabId);
}

export function showAction(tab: Tab, action: ActionName | undefined): void {
  const ended = action ? undefined : actionIn(tab);
  if (action) running.set(tab, action);
  else running.delete(tab);
  activityChanged.emit();
  const isPending = undrawn.has(tab);
  // The marks of an earlier action that are still to be drawn give way to this one's.
  clearTimeout(undrawn.get(tab));
  undrawn.delete(tab);
  // One that was over before it was drawn leaves its marks all the same, once its reply is on its way.
  if (ended && isPending) drawAfter(AFTER_REPLY_MS, tab, ended);
  else drawSoon(tab);
}

/** Drawing takes the frames that an action waits for, so in a tab that nobody is looking at it comes a little later. */
function drawSoon(tab: Tab): void {
  if (isInFront(tab.id) || !actionIn(tab)) drawLayer(tab);
  else if (!undrawn.has(tab)) drawAfter(UNWATCHED_MS, tab);
}

function drawAfter(milliseconds: number, tab: Tab, ended?: ActionName): void {
  const timer = setTimeout(() => drawLayer(tab, ended), milliseconds);
  undrawn.set(tab, timer);
}

function drawLayer(tab: Tab, ended?: ActionName): void {
  clearTimeout(undrawn.get(tab));
  undrawn.delete(tab);
  if (staleIcons.delete(tab) && heldTab(tab.id) === tab) setIcon(tab.id);
  const { isHandedOff, session } = tab;
  const wanted = settings.showActivity && link === "connected" && !isHandedOff;
  const activityOf = (action: ActionName | undefined): Activity => {
    const verb = action && catalog[action].verb;
    return {
      session: tab.session.label,
      marksIcon: driver.forgetsIcons,
      working: action !== undefined,
      verb: verb && chrome.i18n.getMessage(`verb_${verb}`),
      watched: isInFront(tab.id),
    };
  };
  const backToHandoff = async (): Promise<void> => {
    showTab(tab.id);
    await raiseWindow(session.state.handoff?.windowId ?? -1);
  };
  const draw = (frame: Frame): void => {
    const layer = frame.addition<Layer>("layer");
    if (wanted && ended) layer.draw(activityOf(ended)).catch(logFault);
    layer.draw(wanted ? activityOf(actionIn(tab)) : undefined).catch(logFault);
    if (isHandedOff) layer.offerReturn(chrome.i18n.getMessage("handoff_return")).then(backToHandoff, logFault);
  };
  const known = tab.frames.connected.find(({ id }) => id === MAIN_FRAME);
  if (known) draw(known);
  else if ((wanted || isHandedOff) && !tab.location.isFresh && !tab.location.isDiscarded && heldTab(tab.id) === tab) {
    // The tab may have been let go or handed off by the time that the engine is there.
    const drawIfStillDue = (frame: Frame): void => {
      if (heldTab(tab.id) !== tab) frame.close();
      else if (tab.frames.connected.includes(frame)) drawLayer(tab, ended);
    };
    tab.frames.main().then(drawIfStillDue, logFault);
  }
}

/** Runs a capture with the layer out of sight. */
export async function withoutLayer<T>(tab: Tab, capture: () => Promise<T>): Promise<T> {
  const layer = (await tab.frames.main().catch(logFault))?.addition<Layer>("layer");
  await layer?.conceal(true);
  try {
    return await capture();
  } finally {
    layer?.conceal(false).catch(logFault);
  }
}
