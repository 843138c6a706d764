// Puts the background together. Each browser's entry point calls this with its driver.

import { Link } from "./connection/link.ts";
import { runCommand } from "./dispatch.ts";
import { Panel } from "./panel.ts";
import { showLink, startActivity } from "./person/activity.ts";
import { noteActiveTabs } from "./person/foreground.ts";
import { restoreSessions } from "./sessions/registry.ts";
import { acrossRestarts } from "./sessions/restarts.ts";
import { isManaged, loadSettings } from "./storage/settings.ts";
import { type Driver, useDriver } from "./tab/driver.ts";
import { listenToTabs } from "./tab-events.ts";

export function startBackground(driver: Driver): void {
  useDriver(driver);
  const ready = loadSettings().then(restoreSessions).then(noteActiveTabs);
  const link = new Link(acrossRestarts(runCommand), () => showLink(link.state));
  new Panel(link, ready);
  showLink(link.state);
  startActivity();
  listenToTabs(ready);

  // A suspended background is started again for these, and then finds the daemon.
  const connect = (): Promise<void> => ready.then(() => link.connect());
  // Only here is a stopped daemon started: later, it was stopped on purpose.
  chrome.runtime.onStartup.addListener(() => ready.then(() => link.callHost()).then(connect));
  chrome.alarms.onAlarm.addListener(connect);
  void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
  chrome.runtime.onInstalled.addListener(async ({ reason }) => {
    await ready;
    if (reason === "install" && !isManaged) await chrome.runtime.openOptionsPage();
  });
  void connect();
}
