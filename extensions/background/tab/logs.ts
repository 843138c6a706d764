// What a tab logs on request: console messages and network requests. Both keep only the latest.

import type { ConsoleEntry, NetworkRequest } from "../../protocol.gen.ts";
import { KEPT, TEXT_LIMIT } from "../../shared/log-limits.ts";
import { MASK } from "../../shared/masker.ts";
import { abridge } from "../../shared/text.ts";

export const BODY_LIMIT = 1 << 20;
const CREDENTIAL = /auth|cookie|token|secret|session|password|signature|[cx]srf|(^|[-_]|api)key/i;

/** A copy, since a slice would keep all of a huge text alive. */
function excerpt(text: string): string {
  return text.length > TEXT_LIMIT ? structuredClone(abridge(text, TEXT_LIMIT)) : text;
}

export interface Sourced {
  /** The address of the document that it comes from, whose site decides whether the session may see it. */
  source: string;
}

export class ConsoleLog {
  readonly since = Date.now();
  readonly entries: (ConsoleEntry & Sourced)[] = [];
  private lost = 0;

  get dropped(): number {
    return this.lost;
  }

  /** Counts entries that the page left out of a flood. */
  addDropped(count: number): void {
    this.lost += count;
  }

  add({ level, text }: ConsoleEntry, source: string): void {
    if (this.entries.push({ level, text: excerpt(text), source }) <= KEPT) return;
    this.entries.shift();
    this.lost++;
  }
}

export interface Exchange extends NetworkRequest, Sourced {
  requestHeaders: Record<string, string>;
  responseHeaders: Record<string, string>;
  sizeBytes: number;
  /** Kept here only where the browser does not keep it. */
  body?: Promise<Uint8Array | undefined>;
}

/** The most that the bodies of one tab's log may hold together. */
const BODIES_LIMIT = 32 << 20;

export class NetworkLog {
  readonly exchanges = new Map<string, Exchange>();
  dropped = 0;

  begin(requestId: string, method: string, url: string, source: string): Exchange {
    const earlier = this.exchanges.get(requestId);
    // A redirect reuses the id. The hop stays in the list under one of its own.
    if (earlier) {
      const hopId = `${requestId}-${this.exchanges.size + this.dropped}`;
      this.exchanges.delete(requestId);
      this.exchanges.set(hopId, { ...earlier, requestId: hopId, complete: true });
    }
    const exchange = {
      requestId,
      method,
      url: excerpt(url),
      source: excerpt(source),
      complete: false,
      requestHeaders: {},
      responseHeaders: {},
      sizeBytes: 0,
    };
    this.exchanges.set(requestId, exchange);
    for (const oldest of this.exchanges.keys()) {
      if (this.exchanges.size <= KEPT) break;
      this.exchanges.delete(oldest);
      this.dropped++;
    }
    return exchange;
  }

  end(requestId: string, error?: string): void {
    const exchange = this.exchanges.get(requestId);
    if (exchange) Object.assign(exchange, { complete: true, error });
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

export type LogKind = "console" | "network";

export class Logs {
  private readonly running: { console?: ConsoleLog; network?: NetworkLog } = {};

  /** While `isSuspended`, there are no logs to add to. */
  constructor(
    private readonly onChange: () => void,
    private readonly isSuspended: () => boolean,
  ) {}

  get console(): ConsoleLog | undefined {
    return this.isSuspended() ? undefined : this.running.console;
  }

  get network(): NetworkLog | undefined {
    return this.isSuspended() ? undefined : this.running.network;
  }

  get kinds(): LogKind[] {
    return (["console", "network"] as const).filter((kind) => this.running[kind]);
  }

  start(kind: LogKind): void {
    if (kind === "console") this.running.console ??= new ConsoleLog();
    else this.running.network ??= new NetworkLog();
    this.onChange();
  }

  stop(kind: LogKind): void {
    this.running[kind] = undefined;
    this.onChange();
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
