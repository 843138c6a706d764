// Which sites one session may load, and which it may see and touch.

import { getDomain } from "tldts-experimental";
import { Failure } from "../../shared/failure.ts";
import { allows, blocked, hostOf, intersect, parseSites, type Sites } from "../../shared/sites.ts";
import { settings } from "../storage/settings.ts";
import type { SessionState } from "./session.ts";

/** The registrable domain, by the Public Suffix List, or else the host. Empty for an address with no host. */
export function siteOf(address: string): string {
  const host = hostOf(address);
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

/** The person has yet to decide. A command that has changed nothing asks them, and starts again. */
export class Unapproved extends Failure {
  constructor(readonly site: string) {
    super(
      "approval_pending",
      `the person has been asked whether you may use ${site}, and has not answered`,
      "tell them that omw is asking in their browser, then send this again",
    );
  }
}

export class Access {
  constructor(private readonly session: { state: Readonly<SessionState> }) {}

  /** The only sites that may load, if the person or the session has listed them. */
  get listed(): Sites {
    return intersect(parseSites(settings.allowedSites), this.session.state.narrowed);
  }

  get isLimited(): boolean {
    return !settings.allSites || settings.refusedSites.length > 0 || this.listed !== undefined;
  }

  to(address: string): "granted" | "refused" | "undecided" {
    if (!this.isLimited) return "granted";
    return allows(this.listed, address) ? this.toSite(siteOf(address)) : "refused";
  }

  toSite(site: string): "granted" | "refused" | "undecided" {
    if (settings.refusedSites.includes(site)) return "refused";
    // A list of allowed sites is itself the answer.
    if (!site || settings.allSites || settings.allowedSites.length) return "granted";
    const isGranted = settings.grantedSites.includes(site) || this.session.state.grantedSites?.includes(site);
    return isGranted ? "granted" : "undecided";
  }

  mayLoad(address: string): boolean {
    return this.to(address) !== "refused";
  }

  maySee(address: string): boolean {
    return this.to(address) === "granted";
  }

  require(address: string): void {
    const access = this.to(address);
    if (access !== "granted") throw access === "refused" ? blocked(address) : new Unapproved(siteOf(address));
  }

  /** Of a page that it may not see, a session learns at most the origin. */
  shown(address: string): string {
    const access = this.to(address);
    return access === "granted" ? address : access === "refused" ? "" : `${URL.parse(address)?.origin}/`;
  }

  shownPage({ url = "", title = "" }: { url?: string; title?: string }): { url: string; title: string } {
    return { url: this.shown(url), title: this.maySee(url) ? title : "" };
  }
}
