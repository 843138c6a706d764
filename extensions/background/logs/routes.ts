// Answers that a session gives in a server's place.

import type { NetworkRequest, RouteArgs } from "../../protocol.gen.ts";
import { globMatcher } from "../../shared/urls.ts";

export type Route = Omit<RouteArgs, "cmd" | "url"> & { url: string };

export const ROUTE_ABORTED = "failed by a route";

const TYPES: Partial<Record<NonNullable<NetworkRequest["type"]>, string>> = {
  document: "text/html",
  script: "text/javascript",
  stylesheet: "text/css",
};

export function matches({ url: pattern, method }: Route, request: { url: string; method: string }): boolean {
  if (method && method !== request.method) return false;
  const { origin, pathname, search } = new URL(request.url);
  const start = pattern.startsWith("/") ? pathname : origin + pathname;
  return [start + search, ...(pattern.includes("?") ? [] : [start])].some(globMatcher(pattern));
}

/** Its headers, under lower-case names. A page of another origin may read the answer, since no server is there to say so. */
export function headersOf(route: Route, type: NetworkRequest["type"], origin?: string): Record<string, string> {
  const given = Object.entries(route.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const guessed = (type && TYPES[type]) ?? (/^\s*[[{]/.test(route.body ?? "") ? "application/json" : "text/plain");
  return {
    "content-type": `${guessed}; charset=utf-8`,
    ...(origin && {
      "access-control-allow-origin": origin,
      "access-control-allow-credentials": "true",
      "access-control-expose-headers": given.map(([name]) => name).join(", "),
    }),
    ...Object.fromEntries(given),
    ...(route.contentType && { "content-type": route.contentType }),
  };
}

export function routedBody({ body = "", status }: Route): Uint8Array {
  return new TextEncoder().encode(status === 204 || status === 205 || status === 304 ? "" : body);
}
