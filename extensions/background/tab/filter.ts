// One task tab's preset and routes: what it blocks, answers and hides, and how that has gone.

import type { PresetResult, Zen } from "../../protocol.gen.ts";
import { Failure, ignoreRefusal, messageOf } from "../../shared/failure.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { matches, type Route } from "../logs/routes.ts";
import { settings } from "../storage/settings.ts";
import { MAIN_FRAME } from "./engine-port.ts";
import { type Lists, leaveLists, type Resource, type ResourceType, useLists } from "./lists.ts";
import type { Tab } from "./tab.ts";

export interface Preset {
  name: PresetResult["name"];
  zen: Required<Zen>;
  environment: boolean;
}

export const ZEN: Preset["zen"] = { images: true, fonts: true, css: false, javascript: false };
export const NO_PRESET: Preset = { name: "none", zen: ZEN, environment: false };
const ZEN_TYPES: Partial<Record<ResourceType, keyof Zen>> = {
  image: "images",
  font: "fonts",
  stylesheet: "css",
  script: "javascript",
};

const NO_ROUTES: readonly Route[] = [];
const REMEMBERED = 1000;

export class Filter {
  /** Resolves when the main document's hiding is in place. */
  hiding: Promise<unknown> = Promise.resolve();
  private preset = NO_PRESET;
  private lists: Lists | undefined;
  private routesInForce = NO_ROUTES;
  private intercepting = false;
  private hidden = false;
  private fallback: string | undefined;
  private blocked = 0;
  private allowed = 0;
  private readonly refused = new Set<string>();
  private configuring = Promise.resolve();

  constructor(private readonly tab: Tab) {}

  /** Brings the tab in line with its session's preset. What cannot be had is told in the status, and pages still load. */
  configure(): Promise<void> {
    const { tab } = this;
    this.configuring = this.configuring.then(() =>
      this.apply(tab.borrowed || tab.isHandedOff ? NO_PRESET : tab.session.preset),
    );
    return this.configuring;
  }

  private async apply(preset: Preset): Promise<void> {
    const isSame = JSON.stringify(preset) === JSON.stringify(this.preset);
    const { routes } = this;
    if ((isSame && routes === this.routesInForce && !this.fallback) || !this.tab.session.tabs.has(this.tab.id)) return;
    if (!isSame) {
      Object.assign(this, { blocked: 0, allowed: 0 });
      this.refused.clear();
    }
    const problems: string[] = [];
    const intercepts = preset.name !== "none";
    if (intercepts || preset.environment) {
      this.lists = await useLists(this).catch(
        (error) => void problems.push(`the filter lists did not load: ${messageOf(error)}`),
      );
    } else this.close();
    this.preset = preset;
    this.hidden &&= preset.environment;
    this.intercepting = await this.tab.driver.filtering.intercept(intercepts, routes).then(
      () => {
        this.routesInForce = routes;
        return intercepts;
      },
      (error) => {
        if (intercepts) problems.push(`requests are not filtered: ${messageOf(error)}`);
        return false;
      },
    );
    this.fallback = problems.join("; ") || undefined;
  }

  private get routes(): readonly Route[] {
    const { borrowed, isHandedOff, session } = this.tab;
    return (!borrowed && !isHandedOff && settings.allowScripts && session.state.routes) || NO_ROUTES;
  }

  routeFor(request: { url: string; method: string }): Route | undefined {
    return this.routes.findLast((route) => matches(route, request));
  }

  /** A request that a route should answer must not reach the server. */
  requireRoutes(): void {
    if (this.routes.length && this.routes !== this.routesInForce)
      throw new Failure(
        "unsupported",
        "the browser does not let omw answer this tab's requests",
        "clear the routes, or navigate with newTab",
      );
  }

  /** The driver can no longer see the tab's requests. */
  interrupted(why: string): void {
    this.routesInForce = NO_ROUTES;
    if (!this.intercepting) return;
    this.intercepting = false;
    this.fallback = `requests are not filtered: ${why}`;
  }

  blocks(resource: Resource): boolean {
    const { name, zen } = this.preset;
    if (name === "none") return false;
    const kind = ZEN_TYPES[resource.type];
    const blocks = (name === "zen" && kind !== undefined && zen[kind]) || this.lists?.blocks(resource) === true;
    // A browser asks again for a blocked file that it had tried to preload.
    const isRepeat = blocks && kind !== undefined && this.refused.has(resource.url);
    if (resource.type === "main_frame" || this.refused.size > REMEMBERED) this.refused.clear();
    if (blocks && kind) this.refused.add(resource.url);
    if (!isRepeat) this[blocks ? "blocked" : "allowed"]++;
    if (blocks && resource.type === "main_frame") this.tab.events?.navigationFiltered();
    return blocks;
  }

  /** Call for each new document. */
  hideIn(frameId: number, url: string): void {
    const { lists, preset, tab } = this;
    if (!preset.environment || !lists || !isWebUrl(url)) return;
    const inserted = lists
      .hidingFor(url)
      .then((css) =>
        chrome.scripting.insertCSS({ target: { tabId: tab.id, frameIds: [frameId] }, css, origin: "USER" }),
      )
      .then(() => true, ignoreRefusal);
    if (frameId !== MAIN_FRAME) return;
    this.hiding = inserted.then((done) => {
      this.hidden = done === true;
    });
  }

  status(): PresetResult {
    const { name, environment } = this.preset;
    const environmentState = !environment ? "off" : !this.lists ? "unavailable" : this.hidden ? "active" : "pending";
    const { intercepting: network, blocked, allowed, fallback } = this;
    return { name, network, blocked, allowed, environmentState, fallback, appliesOn: "immediate" };
  }

  close(): void {
    this.lists = undefined;
    leaveLists(this);
  }
}
