import { Failure } from "../../shared/failure.ts";
import { Masker } from "../../shared/masker.ts";
import { Signal } from "../../shared/signal.ts";
import { allows, blocked, intersect, parseSites, type Sites } from "../../shared/sites.ts";
import { RefNumbers } from "../storage/ref-numbers.ts";
import { settings } from "../storage/settings.ts";
import { NO_PRESET, type Preset } from "./filter.ts";
import type { RawClient } from "./raw-cdp.ts";
import type { Tab } from "./tab.ts";

/** What of a session outlives a restart of the background. */
export interface SessionState {
  name: string;
  /** Differs between two sessions of one name, so that a page does not take the second for the first. */
  identity: string;
  currentTabId?: number;
  groupId?: number;
  groupTitle?: string;
  /** The sites that the session has narrowed itself to. */
  narrowed?: Sites;
  headers?: Record<string, string>;
  preset?: Preset;
  /** What the masker has learned. Like the rest, it stays in memory and out of reach of pages. */
  secrets?: string[];
  /** Logs that ended with the background, until the session has been told. */
  lostLogs?: string[];
  /** Kept until the session has been told how it ended. */
  handoff?: Readonly<Handoff>;
}

export interface Handoff {
  tabId: number;
  message: string;
  status: "waiting" | "done" | "cancelled";
  windowId?: number;
}

/** Something changed that is saved, or that the browser's request rules follow. */
export const sessionChanged = new Signal<Session>();

class LastingMasker extends Masker {
  constructor(private readonly session: Session) {
    super();
    for (const secret of session.state.secrets ?? []) super.learn(secret, secret);
  }

  override learn(source: unknown, secret: string): void {
    super.learn(source, secret);
    this.session.update({ secrets: [...new Set(this.session.state.secrets).add(secret)] });
  }
}

export class Session {
  readonly tabs = new Map<number, Tab>();
  readonly refNumbers: RefNumbers;
  /** Secrets that the session entered, which a form may carry into the next page's address. */
  readonly masker: Masker;
  readonly clients = new Set<RawClient>();
  private isClosed = false;
  private fence: number[] | undefined;

  constructor(private saved: Readonly<SessionState>) {
    this.refNumbers = new RefNumbers(saved.name);
    this.masker = new LastingMasker(this);
  }

  get state(): Readonly<SessionState> {
    return this.saved;
  }

  update(change: Partial<SessionState>): void {
    this.saved = { ...this.saved, ...change };
    sessionChanged.emit(this);
  }

  get closed(): boolean {
    return this.isClosed;
  }

  close(): void {
    this.isClosed = true;
  }

  /** While recent input lets the session's pages open popups, the tabs that were open before it. */
  get tabsBeforePopups(): number[] | undefined {
    return this.fence;
  }

  expectPopups(existingTabs: number[] | undefined): void {
    this.fence = existingTabs;
    sessionChanged.emit(this);
  }

  get identity(): string {
    return this.state.identity;
  }

  get stopped(): boolean {
    return settings.stopped.includes(this.state.name);
  }

  get preset(): Preset {
    return this.state.preset ?? { ...NO_PRESET, name: settings.defaultPreset };
  }

  get sites(): Sites {
    return intersect(parseSites(settings.allowedSites), this.state.narrowed);
  }

  requireAllowed(url: string): void {
    if (!allows(this.sites, url)) throw blocked(url);
  }

  /** Call before opening a tab, which a CDP client of the whole session would take. */
  requireNoClient(): void {
    if (this.clients.values().some(({ isWhole }) => isWhole)) throw heldByClient("this session");
  }

  get current(): Tab | undefined {
    return this.tabs.get(this.state.currentTabId ?? -1);
  }

  /** The named tab, or the current one. */
  tab(tabId = this.state.currentTabId): Tab {
    if (tabId === undefined) throw new Failure("no_tab", "the session has no current tab", "navigate first");
    const tab = this.tabs.get(tabId);
    if (tab?.isHandedOff)
      throw new Failure("tab_busy", "the person has this tab", "call handoff again to wait for them");
    if (tab && this.clients.values().some((client) => client.holds(tabId))) throw heldByClient(`tab ${tabId}`);
    if (tab) return tab;
    throw new Failure("tab_missing", `tab ${tabId} was closed, or is not this session's`, "use list_tabs, or navigate");
  }
}

function heldByClient(what: string): Failure {
  return new Failure("tab_busy", `a CDP client holds ${what}`, "disconnect that client, or use another session");
}
