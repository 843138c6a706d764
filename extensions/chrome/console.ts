import type { Protocol } from "devtools-protocol";
import type { Tab } from "../background/tab/tab.ts";
import { consoleLevel, consoleText } from "../shared/console-text.ts";
import type { Debugger } from "./debugger.ts";
import type { ChromeScripts } from "./scripts.ts";

/** More than this in a second is a flood. A message counts as at least `LEAST_BYTES`. */
const FLOOD = { bytes: 2 << 20, milliseconds: 1000 };
const LEAST_BYTES = 1024;

/**
 * Reports console calls and uncaught errors while the tab records them. Chrome queues them for the background without
 * limit, in front of every other session's answers, so a flood turns them off until they are asked for.
 */
export class ChromeConsole {
  private latest = 0;
  private window = { began: 0, bytes: 0 };
  /** Turning the Runtime domain on replays the page's last thousand messages. Those up to this time are not new. */
  private heardUntil = 0;
  private pausing: Promise<void> | undefined;

  constructor(
    cdp: Debugger,
    private readonly scripts: ChromeScripts,
    private readonly tab: Tab,
  ) {
    cdp.on("Runtime.consoleAPICalled", ({ type, args, timestamp, executionContextId }, session) =>
      this.hear(
        timestamp,
        consoleLevel(type),
        consoleText(args.map(describe)),
        scripts.originOf(executionContextId, session),
      ),
    );
    cdp.on(
      "Runtime.exceptionThrown",
      ({ exceptionDetails: { text, exception, executionContextId }, timestamp }, session) =>
        this.hear(
          timestamp,
          "error",
          exception ? `${text} ${describe(exception)}` : text,
          scripts.originOf(executionContextId, session),
        ),
    );
  }

  /** Gets the latest of what a flood kept from being heard. */
  async catchUp(): Promise<void> {
    if (!this.tab.logs.console) return;
    await this.pausing;
    await this.scripts.enableRuntime();
  }

  private hear(timestamp: number, level: string | undefined, text: string, origin = this.tab.url): void {
    const log = this.tab.logs.console;
    if (level && log && timestamp >= log.since && timestamp > this.heardUntil) log.add({ level, text }, origin);
    this.latest = Math.max(this.latest, timestamp);
    const now = performance.now();
    if (now - this.window.began > FLOOD.milliseconds) this.window = { began: now, bytes: 0 };
    this.window.bytes += Math.max(LEAST_BYTES, text.length);
    if (this.window.bytes > FLOOD.bytes) this.pausing ??= this.pause();
  }

  private async pause(): Promise<void> {
    await this.scripts.disableRuntime();
    this.heardUntil = this.latest;
    this.window.bytes = 0;
    this.pausing = undefined;
  }
}

function describe({ type, subtype, value, description, preview }: Protocol.Runtime.RemoteObject): string {
  if (subtype === "error") return (description ?? "").replace(/\n\s+at .*/s, "");
  if (!preview || (subtype && subtype !== "array")) return description ?? (type === "undefined" ? type : String(value));
  const items = preview.properties.map(({ name, type, value }) => {
    const text = type === "string" ? JSON.stringify(value) : type === "object" && value !== "null" ? "…" : value;
    return subtype === "array" ? text : `${name}: ${text}`;
  });
  const listed = [...items, ...(preview.overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${listed}]` : `{${listed}}`;
}
