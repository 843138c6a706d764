// What a tab logs, from when a session takes it: console messages and requests.

import { ConsoleLog } from "./console-log.ts";
import { NetworkLog } from "./network-log.ts";

export type LogKind = "console" | "network";

export class Logs {
  private readonly running: { console?: ConsoleLog; network?: NetworkLog };
  private readonly asked = new Set<LogKind>();
  private readonly gaps = new Set<LogKind>();

  /** While `isSuspended`, there are no logs to add to. */
  constructor(
    since: number,
    private readonly onChange: () => void,
    private readonly isSuspended: () => boolean,
  ) {
    this.running = { console: new ConsoleLog(since), network: new NetworkLog() };
  }

  get console(): ConsoleLog | undefined {
    return this.isSuspended() ? undefined : this.running.console;
  }

  get network(): NetworkLog | undefined {
    return this.isSuspended() ? undefined : this.running.network;
  }

  /** The logs that the session has started itself, for which a driver does more. */
  get started(): LogKind[] {
    return [...this.asked];
  }

  start(kind: LogKind): void {
    if (!this.asked.has(kind)) this.clear(kind);
    this.asked.add(kind);
    this.onChange();
  }

  /** The driver has stopped hearing the tab, for now. */
  interrupted(): void {
    this.gaps.add("console").add("network");
  }

  hasGap(kind: LogKind): boolean {
    return this.gaps.has(kind);
  }

  clear(kind: LogKind): void {
    this.gaps.delete(kind);
    if (kind === "console") this.running.console = new ConsoleLog(Date.now());
    else this.running.network = new NetworkLog();
  }

  stop(kind: LogKind): void {
    this.running[kind] = undefined;
    this.asked.delete(kind);
    this.onChange();
  }

  /** Call after a suspension, whose entries a page may still hold. */
  resume(): void {
    if (this.running.console) this.running.console.since = Date.now();
  }
}
