// A tab's latest requests.

import type { NetworkRequest } from "../../protocol.gen.ts";
import { KEPT, TEXT_LIMIT } from "../../shared/log-limits.ts";
import { MASK } from "../../shared/masker.ts";
import { excerpt } from "../../shared/text.ts";
import type { Route } from "./routes.ts";

export const BODY_LIMIT = 1 << 20;
export const REQUEST_BODY_LIMIT = 8000;
/** The most that the bodies of one tab's log may hold together. */
const BODIES_LIMIT = 32 << 20;
const CREDENTIAL = /auth|cookie|token|secret|session|password|signature|[cx]srf|(^|[-_]|api)key/i;

export interface Exchange extends NetworkRequest {
  /** The address of its document, whose site decides whether the session may see it. */
  source: string;
  beganAt: number;
  route?: Route;
  requestHeaders: Record<string, string>;
  requestBody?: string;
  responseHeaders: Record<string, string>;
  sizeBytes: number;
  /** Kept here only where the browser does not keep it. */
  body?: Promise<Uint8Array | undefined>;
}

export class NetworkLog {
  readonly exchanges = new Map<string, Exchange>();
  dropped = 0;
  /** Chrome may ask about a request before it has said that it began. */
  private readonly routedEarly = new Map<string, Route>();

  begin(start: Pick<Exchange, "requestId" | "method" | "url" | "type" | "source" | "requestBody">): Exchange {
    const { requestId, url, source, requestBody } = start;
    const earlier = this.exchanges.get(requestId);
    // A redirect reuses the id. The hop stays in the list under one of its own, unless it only led past a service worker.
    if (earlier && (earlier.status || earlier.url !== excerpt(url, TEXT_LIMIT))) {
      const hopId = `${requestId}-${this.exchanges.size + this.dropped}`;
      this.end(requestId);
      this.exchanges.delete(requestId);
      this.exchanges.set(hopId, { ...earlier, requestId: hopId });
    }
    const exchange = {
      ...start,
      url: excerpt(url, TEXT_LIMIT),
      source: excerpt(source, TEXT_LIMIT),
      requestBody: requestBody ? excerpt(requestBody, REQUEST_BODY_LIMIT) : undefined,
      route: this.routedEarly.get(requestId),
      beganAt: performance.now(),
      complete: false,
      requestHeaders: {},
      responseHeaders: {},
      sizeBytes: 0,
    };
    this.routedEarly.delete(requestId);
    this.exchanges.set(requestId, exchange);
    for (const oldest of this.exchanges.keys()) {
      if (this.exchanges.size <= KEPT) break;
      this.exchanges.delete(oldest);
      this.dropped++;
    }
    return exchange;
  }

  routed(requestId: string, route: Route): void {
    const exchange = this.exchanges.get(requestId);
    if (exchange) exchange.route = route;
    else if (this.routedEarly.size < KEPT) this.routedEarly.set(requestId, route);
  }

  /** The first word of its end counts. */
  end(requestId: string, error?: string): void {
    const exchange = this.exchanges.get(requestId);
    if (exchange?.complete === false)
      Object.assign(exchange, { complete: true, error, durationMs: Math.round(performance.now() - exchange.beganAt) });
  }

  keepBody(exchange: Exchange, body: Exchange["body"]): void {
    exchange.body = body;
    let total = 0;
    for (const each of [...this.exchanges.values()].reverse()) {
      total += each.body ? each.sizeBytes : 0;
      if (total > BODIES_LIMIT) each.body = undefined;
    }
  }
}

/** Headers under lower-case names, with credentials masked. */
export function safeHeaders(headers: Iterable<[string, string]>): Record<string, string> {
  const joined = new Map<string, string>();
  for (const [typed, value] of headers) {
    const name = typed.toLowerCase();
    const earlier = joined.get(name);
    if (!name.startsWith(":"))
      joined.set(name, CREDENTIAL.test(name) ? MASK : earlier ? `${earlier}, ${value}` : value);
  }
  return Object.fromEntries(joined);
}
