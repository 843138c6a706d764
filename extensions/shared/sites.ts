// Allowed sites: host patterns, compared on parsed host names.
import { Failure } from "./failure.ts";

export interface Site {
  host: string;
  /** Whether the hosts below it are included. */
  below: boolean;
}

/** `undefined` allows every site; an empty list allows none. */
export type Sites = readonly Site[] | undefined;

/** Far longer than any host. Encoding an international name takes time by the square of its length. */
const OVERLONG = /^[/\\]*[^/\\?#]{1000}/;

function canonical(hostname: string): string {
  return hostname.replace(/\.$/, "");
}

export function parseSite(typed: string): Site {
  const entry = typed.trim().replace(/^([a-z*]+:)?\/\//i, "");
  const below = entry.startsWith("*.");
  const address = below ? entry.slice(2) : entry;
  const host = OVERLONG.test(address) ? "" : canonical(URL.parse(`http://${address}`)?.hostname ?? "");
  if (!/^([a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:]+\])$/.test(host) || /\s/.test(entry)) {
    throw new Failure(
      "invalid_request",
      `${JSON.stringify(typed)} is not a site`,
      "write example.com or *.example.com",
    );
  }
  return { host, below };
}

export function parseSites(typed: readonly string[] | undefined): Sites {
  const entries = typed?.filter((entry) => entry.trim());
  return entries?.length ? entries.map(parseSite) : undefined;
}

export function spellSite({ host, below }: Site): string {
  return below ? `*.${host}` : host;
}

function covers(site: Site, other: Site): boolean {
  return site.below
    ? other.host === site.host || other.host.endsWith(`.${site.host}`)
    : !other.below && other.host === site.host;
}

export function intersect(a: Sites, b: Sites): Sites {
  if (!a || !b) return a ?? b;
  const inside = (these: readonly Site[], those: readonly Site[]): Site[] =>
    these.filter((site) => those.some((wider) => covers(wider, site)));
  return [...new Map([...inside(a, b), ...inside(b, a)].map((site) => [spellSite(site), site])).values()];
}

/** A blob belongs to the origin that made it. Other addresses without a host fetch nothing. */
export function hostOf(address: string): string {
  const url = URL.parse(address.replace(/^blob:/, ""));
  return /^(https?|wss?):$/.test(url?.protocol ?? "") ? canonical(url?.hostname ?? "") : "";
}

export function allows(sites: Sites, address: string): boolean {
  if (!sites) return true;
  const host = hostOf(address);
  return host === "" || sites.some((site) => covers(site, { host, below: false }));
}

export function blocked(address: string): Failure {
  const host = URL.parse(address)?.hostname ?? address;
  return new Failure("domain_blocked", `${host} is not among the allowed sites`, "ask the person to allow it");
}
