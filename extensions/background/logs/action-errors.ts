// What was thrown, and which requests failed, while one action was under way.

import type { Message } from "./console-log.ts";
import type { Call } from "./stacks.ts";

export interface FailedRequest {
  method: string;
  url: string;
  outcome: string;
  /** The calls that asked for an address of another origin, if a script did. */
  calls: Call[];
}

/** The page gave the request up, or a preset, a rule or another extension stopped it. */
const NO_FAULT = /ABORT|BLOCKED_BY_CLIENT|TRACKING_URI|NS_ERROR_PARSED_DATA_CACHED/;
const MOST = 2000;

export class ActionErrors {
  readonly thrown: Message[] = [];
  private readonly beganAtMs = Date.now();
  private readonly requests = new Map<
    string,
    { method: string; url: string; status?: number; error?: string; isOver?: true }
  >();
  private readonly askers = new Map<string, Call[]>();
  private readonly unrelated = new Set<string>();

  /** Forgets what happened while the input was being prepared. */
  restart(): void {
    this.thrown.length = 0;
    this.requests.clear();
  }

  threw(message: Message): void {
    // A page tells of earlier errors when its engine arrives.
    if (message.atMs >= this.beganAtMs && this.thrown.length < MOST) this.thrown.push(message);
  }

  askedFor(url: string, calls: Call[]): void {
    if (this.askers.size < MOST) this.askers.set(url, calls);
  }

  /** The page asked for these for reasons of its own. */
  disown(urls: string[]): void {
    for (const url of urls) this.unrelated.add(url);
  }

  began(id: string, method: string, url: string): void {
    if (this.requests.size < MOST && !url.endsWith("/favicon.ico")) this.requests.set(id, { method, url });
  }

  answered(id: string, status: number): void {
    Object.assign(this.requests.get(id) ?? {}, { status });
  }

  ended(id: string, error?: string): void {
    const request = this.requests.get(id);
    if (request && !request.isOver) Object.assign(request, { error, isOver: true });
  }

  get failed(): FailedRequest[] {
    // Firefox asks again for a missing file that it had tried to preload.
    const distinct = new Map(
      [...this.requests].map(([id, each]) => [each.method === "GET" ? `${each.status} ${each.url}` : id, each]),
    );
    return [...distinct.values()].flatMap(({ method, url, status = 0, error }) => {
      const outcome = status >= 400 ? String(status) : error && !NO_FAULT.test(error) ? error : undefined;
      return outcome && !this.unrelated.has(url) ? [{ method, url, outcome, calls: this.askers.get(url) ?? [] }] : [];
    });
  }
}
