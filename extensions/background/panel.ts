// The background's side of the extension's own pages. Only they may pair the browser or change a setting.

import { Failure, messageOf } from "../shared/failure.ts";
import { logFault } from "../shared/faults.ts";
import { parseSite, spellSite } from "../shared/sites.ts";
import { releaseTab } from "./command/tab-strip.ts";
import { probe, redeem } from "./connection/http.ts";
import type { Link, LinkState, Mismatch } from "./connection/link.ts";
import { actionIn, activityChanged, showAll } from "./person/activity.ts";
import { endHandoff } from "./person/handoffs.ts";
import { rulesInForce, saved } from "./sessions/persistence.ts";
import { allSessions, heldTabs, sessionNamed, stoppedByPerson } from "./sessions/registry.ts";
import { changeSettings, type Settings, settings } from "./storage/settings.ts";
import { driver } from "./tab/driver.ts";
import { reviewClients } from "./tab/raw-cdp.ts";

export type Choices = Omit<Settings, "token" | "stopped" | "hasWorked">;

export type PanelRequest =
  | { pair: string }
  | { change: Partial<Choices> }
  | { stop: string }
  | { resume: string }
  | { handoff: string; status: "done" | "cancelled" }
  /** Looks for the daemon, and for a native host that could pair the browser. */
  | { look: true };

export interface SessionView {
  name: string;
  tabIds: number[];
  workingIn: number[];
  /** What it is asking the person to do. */
  handoff?: string;
}

export interface PanelView {
  link: LinkState;
  mismatch?: Mismatch;
  daemonSeen: boolean;
  settings: Omit<Settings, "token">;
  offersRawCDP: boolean;
  scriptsGranted: boolean;
  sessions: SessionView[];
  /** Answers a page's own request: the name of a message that says why it failed and its detail, or null. */
  problem?: [string, string] | null;
}

class Problem extends Error {
  constructor(
    name: string,
    readonly detail = "",
  ) {
    super(name);
  }
}

export class Panel {
  private readonly pages = new Set<chrome.runtime.Port>();
  private daemonSeen = false;

  constructor(
    private readonly link: Link,
    ready: () => Promise<void>,
  ) {
    activityChanged.listen(() => this.refresh());
    chrome.runtime.onConnect.addListener((port) => {
      // A content script can connect too, and a compromised page could speak through it.
      if (!port.sender?.url?.startsWith(chrome.runtime.getURL(""))) return port.disconnect();
      port.onDisconnect.addListener(() => this.pages.delete(port));
      port.onMessage.addListener((request: PanelRequest) => ready().then(() => this.answer(port, request)));
      this.pages.add(port);
      void ready().then(() => this.refresh());
    });
  }

  private refresh(): void {
    if (!this.pages.size) return;
    const view = this.view();
    for (const page of this.pages) page.postMessage(view);
  }

  private view(): PanelView {
    const { token: _, ...shown } = settings;
    const sessions = allSessions()
      .filter(({ tabs }) => tabs.size)
      .map(({ state: { name, handoff }, tabs }) => ({
        name,
        tabIds: [...tabs.keys()],
        workingIn: [...tabs.values()].filter(actionIn).map((tab) => tab.id),
        handoff: handoff?.status === "waiting" ? handoff.message : undefined,
      }));
    const { state: link } = this.link;
    const daemonSeen = this.daemonSeen || link === "connected";
    return {
      link,
      mismatch: link === "mismatch" ? this.link.mismatch : undefined,
      daemonSeen,
      settings: shown,
      offersRawCDP: driver.offersRawCDP,
      scriptsGranted: driver.grantsScripts(),
      sessions,
    };
  }

  private async answer(page: chrome.runtime.Port, request: PanelRequest): Promise<void> {
    const problem = await this.carryOut(request).then(
      () => null,
      (error): [string, string] => {
        if (error instanceof Problem) return [error.message, error.detail];
        logFault(error, "a change of settings");
        return ["problem_other", messageOf(error)];
      },
    );
    this.refresh();
    if (this.pages.has(page) && !("look" in request)) page.postMessage({ ...this.view(), problem });
  }

  private async carryOut(request: PanelRequest): Promise<void> {
    if ("look" in request) {
      this.daemonSeen = (await probe("")) !== undefined;
      if (this.link.state === "unpaired") await this.link.connect();
    } else if ("pair" in request) await this.pair(request.pair);
    else if ("change" in request) await this.change(request.change);
    else if ("handoff" in request) await endHandoff(sessionNamed(request.handoff), request.status);
    else if ("resume" in request)
      await changeSettings({ stopped: settings.stopped.filter((name) => name !== request.resume) });
    else await stop(request.stop);
  }

  private async pair(code: string): Promise<void> {
    const outcome = await redeem({ code, browser: driver.family });
    if ("refusal" in outcome) throw new Problem(`problem_code_${outcome.refusal}`);
    await changeSettings({ token: outcome.token, paused: false });
    this.link.reconnect();
  }

  private async change(change: Partial<Choices>): Promise<void> {
    if (change.profile && !/^[\p{L}\p{N}_.-]{1,32}$/u.test(change.profile)) throw new Problem("problem_profile");
    const allowedSites = change.allowedSites?.map((entry) => {
      try {
        return spellSite(parseSite(entry));
      } catch (error) {
        throw error instanceof Failure ? new Problem("problem_site", entry) : error;
      }
    });
    const stored = changeSettings({ ...change, ...(allowedSites && { allowedSites: [...new Set(allowedSites)] }) });
    for (const session of allSessions()) reviewClients(session);
    await stored;
    // A frame is checked against the sites when it is connected.
    if (allowedSites) for (const tab of heldTabs()) tab.frames.recheck();
    if (change.defaultPreset) await Promise.all(heldTabs().map((tab) => tab.filter.configure()));
    await rulesInForce();
    if ("paused" in change || "profile" in change) this.link.reconnect();
    showAll();
  }
}

async function stop(name: string): Promise<void> {
  const session = sessionNamed(name);
  const stored = changeSettings({ stopped: [...new Set([...settings.stopped, name])] });
  reviewClients(session);
  await Promise.all([stored, ...[...session.tabs.values()].map((tab) => releaseTab(tab, stoppedByPerson()))]);
  session.update({ currentTabId: undefined, handoff: undefined });
  await saved(session);
}
