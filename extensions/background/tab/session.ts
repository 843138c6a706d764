import { Failure } from "../../shared/failure.ts";
import { Masker } from "../../shared/masker.ts";
import { Signal } from "../../shared/signal.ts";
import type { Sites } from "../../shared/sites.ts";
import type { Route } from "../logs/routes.ts";
import { RefNumbers } from "../storage/ref-numbers.ts";
import { settings } from "../storage/settings.ts";
import { Access } from "./access.ts";
import { NO_PRESET, type Preset } from "./filter.ts";
import type { RawClient } from "./raw-cdp.ts";
import type { Tab } from "./tab.ts";

/** What of a session outlives a restart of the background. */
export interface SessionState {
  name: string;
  /** Differs between two sessions of one name, so that a page does not take the second for the first. */
  identity: string;
  /** The program that sends its commands. */
  client?: string;
  currentTabId?: number;
  groupId?: number;
  groupTitle?: string;
  /** The sites that the session has narrowed itself to. */
  narrowed?: Sites;
  /** The sites and tabs that the person has granted to this session alone, and the tabs that they have declined. */
  grantedSites?: string[];
  lentTabs?: number[];
  declinedTabs?: number[];
  questions?: Question[];
  headers?: Record<string, string>;
  preset?: Preset;
  routes?: Route[];
  /** What the masker has learned. Like the rest, it stays in memory and out of reach of pages. */
  secrets?: string[];
  /** Those of them that a site's own fields have held. */
  siteSecrets?: { site: string; secret: string }[];
  /** Logs that ended with the background, until the session has been told. */
  lostLogs?: string[];
  /** Kept until the session has been told how it ended. */
  handoff?: Readonly<Handoff>;
}

/** Asks the person for a site, or for a tab on it. */
export interface Question {
  id: string;
  site: string;
  tab?: { id: number; title: string };
}

export interface Handoff {
  /** Ties an answer to this request alone. */
  id: string;
  tabId: number;
  message: string;
  status: "waiting" | "done" | "cancelled";
  windowId?: number;
}

/** Something changed that is saved, or that the browser's request rules follow. */
export const sessionChanged = new Signal<Session>();

const MOST_SECRETS = 100;
/** Names that say nothing to a person: omw's own, and the ids of harnesses. */
const GENERATED_NAME = /^(default|(mcp|run)-\w{8}|.*[\da-f]{8}-[\da-f]{4}.*)$/i;

export class Session {
  readonly tabs = new Map<number, Tab>();
  readonly refNumbers: RefNumbers;
  /** Secrets that the session entered or met, which a form may carry into the next page's address. */
  readonly masker = new Masker();
  readonly access = new Access(this);
  readonly clients = new Set<RawClient>();
  /** What its pages copied last, until a chord has used the real clipboard. */
  copied: string | undefined;
  /** The tab in which the person is choosing an element. */
  pickingIn: number | undefined;
  private isClosed = false;
  private fence: number[] | undefined;

  constructor(private saved: Readonly<SessionState>) {
    this.refNumbers = new RefNumbers(saved.name);
    for (const secret of saved.secrets ?? []) this.masker.learn(secret, secret);
  }

  get state(): Readonly<SessionState> {
    return this.saved;
  }

  update(change: Partial<SessionState>): void {
    this.saved = { ...this.saved, ...change };
    sessionChanged.emit(this);
  }

  learnSecret(secret: string): void {
    if (!this.masker.learn(secret, secret)) return;
    for (const old of this.masker.all.slice(0, -MOST_SECRETS)) this.masker.forget(old);
    this.update({ secrets: this.masker.all });
  }

  /** What the person sees the session called. */
  get label(): string {
    const { name, client } = this.state;
    return !client ? name : GENERATED_NAME.test(name) ? client : `${client} (${name})`;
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
    if (tab && tabId === this.pickingIn)
      throw new Failure(
        "tab_busy",
        "the person is pointing at an element of this tab",
        "call pick again to wait for them",
      );
    if (tab && this.clients.values().some((client) => client.holds(tabId))) throw heldByClient(`tab ${tabId}`);
    if (tab) return tab;
    throw new Failure("tab_missing", `tab ${tabId} was closed, or is not this session's`, "use list_tabs, or navigate");
  }
}

function heldByClient(what: string): Failure {
  return new Failure("tab_busy", `a CDP client holds ${what}`, "disconnect that client, or use another session");
}
