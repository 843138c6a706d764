// Puts the background together. Each browser's entry point calls this with its driver.

import { faultLogged, logFault } from "../shared/faults.ts";
import { keptUnlessFailed } from "../shared/kept.ts";
import { Link } from "./connection/link.ts";
import { runCommand } from "./dispatch.ts";
import { Panel } from "./panel.ts";
import { showLink, showTab, startActivity } from "./person/activity.ts";
import { noteActiveTabs } from "./person/foreground.ts";
import { endHandoff } from "./person/handoffs.ts";
import { restoreLending } from "./person/lending.ts";
import { showQuestions } from "./person/questions.ts";
import { flush, readRecord } from "./person/record.ts";
import { restoreSessions } from "./sessions/persistence.ts";
import { tabHeld, tabLetGo } from "./sessions/registry.ts";
import { acrossRestarts } from "./sessions/restarts.ts";
import { isManaged, loadSettings } from "./storage/settings.ts";
import { type Driver, useDriver } from "./tab/driver.ts";
import { listenToTabs } from "./tab-events.ts";

const LONGEST_PAUSE_MS = 100;

export function startBackground(driver: Driver): void {
  useDriver(driver);
  addEventListener("error", ({ error }) => logFault(error));
  addEventListener("unhandledrejection", ({ reason }) => logFault(reason));
  const restored = keptUnlessFailed(() => loadSettings(driver.defaults).then(restoreLending).then(restoreSessions));
  const ready = keptUnlessFailed(() => restored().then(noteActiveTabs));
  const link = new Link(driver, { run: acrossRestarts(runCommand), activity: readRecord }, () => showLink(link.state));
  faultLogged.listen((fault) => link.report(fault));
  new Panel(link, ready);
  showLink(link.state);
  startActivity();
  tabHeld.listen(({ id }) => queueMicrotask(() => showTab(id)));
  tabLetGo.listen((tab) => {
    showTab(tab.id);
    if (tab.isHandedOff) void endHandoff(tab.session, "cancelled");
  });
  listenToTabs(ready);
  chrome.notifications.onClicked.addListener(showQuestions);

  // A suspended background is started again for these, and then finds the daemon.
  const connect = (): Promise<void> => ready().then(() => link.connect());
  // Only here is a stopped daemon started: later, it was stopped on purpose.
  chrome.runtime.onStartup.addListener(() =>
    ready()
      .then(flush)
      .then(() => link.callHost())
      .then(connect),
  );
  chrome.alarms.onAlarm.addListener(connect);
  // The engine borrows this clock where a hidden tab's own is throttled.
  chrome.runtime.onMessage.addListener(({ pause }: { pause: number }, _, respond) => {
    setTimeout(respond, Math.min(pause, LONGEST_PAUSE_MS));
    return true;
  });
  void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
  chrome.runtime.onInstalled.addListener(async ({ reason }) => {
    await ready();
    if (reason === "install" && !isManaged) await chrome.runtime.openOptionsPage();
  });
  void connect();
}
