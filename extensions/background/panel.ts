// The background's side of the extension's own pages. Only they may pair the browser or change a setting.

import type { Activity } from "../protocol.gen.ts";
import { Failure, messageOf } from "../shared/failure.ts";
import { logFault } from "../shared/faults.ts";
import { parseSite, spellSite } from "../shared/sites.ts";
import { probe, redeem } from "./connection/http.ts";
import type { Link, LinkState, Mismatch } from "./connection/link.ts";
import { applyAccess, offer, revoke, stop } from "./decisions.ts";
import { actionIn, activityChanged } from "./person/activity.ts";
import { answerHandoff } from "./person/handoffs.ts";
import { offeredTabs } from "./person/lending.ts";
import { type Answer, answerQuestion } from "./person/questions.ts";
import { clearRecord, readRecord } from "./person/record.ts";
import { goToTab } from "./person/windows.ts";
import { rulesInForce } from "./sessions/persistence.ts";
import { allSessions, heldTabs, knownSession } from "./sessions/registry.ts";
import { changeSettings, type Settings, settings } from "./storage/settings.ts";
import { driver } from "./tab/driver.ts";
import { reviewClients } from "./tab/raw-cdp.ts";
import { type Question, Session } from "./tab/session.ts";

export type Choices = Omit<Settings, "token" | "stopped" | "hasWorked" | "connectedAs" | "headless" | "hostPort">;

export type PanelRequest =
  | { pair: string }
  | { change: Partial<Choices> }
  | { stop: string }
  | { resume: string }
  | { question: string; answer: Answer }
  /** Forgets an answer about a site: a stored one, or that of one session. */
  | { revoke: string; session?: string }
  | { offer: number; offered: boolean }
  | { showTab: number }
  | { record: "read" | "clear" }
  | { handoff: string; status: "done" | "cancelled" }
  /** Looks for the daemon, and for a native host that could pair the browser. */
  | { look: true };

export interface SessionView {
  name: string;
  label: string;
  tabIds: number[];
  currentTabId?: number;
  workingIn: number[];
  stopped: boolean;
  /** What it is asking the person to do. */
  handoff?: { id: string; message: string };
  questions: Question[];
  grantedSites: string[];
}

export interface PanelView {
  link: LinkState;
  mismatch?: Mismatch;
  daemonSeen: boolean;
  paired: boolean;
  offeredTabs: number[];
  /** Answers a page's own request for it. */
  record?: Activity;
  settings: Omit<Settings, "token">;
  offersRawCDP: boolean;
  scriptsGranted: boolean;
  offersScripts: boolean;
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
    const { token, ...shown } = settings;
    const known = allSessions();
    const unheard = settings.stopped
      .filter((name) => !knownSession(name))
      .map((name) => new Session({ name, identity: "" }));
    const sessions = [...known, ...unheard].map(viewOf);
    const { state: link } = this.link;
    const daemonSeen = this.daemonSeen || link === "connected";
    return {
      link,
      mismatch: link === "mismatch" ? this.link.mismatch : undefined,
      daemonSeen,
      paired: token !== "" && link !== "refused",
      offeredTabs: offeredTabs(),
      settings: shown,
      offersRawCDP: driver.offersRawCDP,
      scriptsGranted: driver.grantsScripts(),
      offersScripts: driver.lacksScripts === undefined,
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
    const record = "record" in request ? await readRecord() : undefined;
    this.refresh();
    if (this.pages.has(page) && !("look" in request)) page.postMessage({ ...this.view(), problem, record });
  }

  private async carryOut(request: PanelRequest): Promise<void> {
    if ("look" in request) {
      this.daemonSeen = (await probe("")) !== undefined;
      if (this.link.state === "unpaired") await this.link.connect();
    } else if ("pair" in request) await this.pair(request.pair);
    else if ("change" in request) await this.change(request.change);
    else if ("handoff" in request) await answerHandoff(request.handoff, request.status);
    else if ("question" in request)
      await answerQuestion(request.question, request.answer).finally(() => applyAccess(request.answer === "never"));
    else if ("revoke" in request) await revoke(request.revoke, request.session);
    else if ("offer" in request) await offer(request.offer, request.offered);
    else if ("showTab" in request) await goToTab(request.showTab);
    else if ("record" in request) await (request.record === "clear" && clearRecord());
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
    const { port = 0 } = change;
    if (!Number.isInteger(port) || port < 0 || port > 65535) throw new Problem("problem_port");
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
    applyAccess(allowedSites !== undefined || change.allSites === false);
    if (change.defaultPreset) await Promise.all(heldTabs().map((tab) => tab.filter.configure()));
    await rulesInForce();
    if ("paused" in change || "port" in change) this.link.reconnect();
    else if ("profile" in change) void this.link.reconnectWhenIdle();
  }
}

function viewOf({ state, tabs, label, stopped }: Session): SessionView {
  const { name, handoff, currentTabId, questions = [], grantedSites = [] } = state;
  return {
    name,
    label,
    stopped,
    currentTabId,
    questions,
    grantedSites,
    tabIds: [...tabs.keys()],
    workingIn: [...tabs.values()].filter(actionIn).map((tab) => tab.id),
    handoff: handoff?.status === "waiting" ? handoff : undefined,
  };
}
