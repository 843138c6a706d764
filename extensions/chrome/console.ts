import type { Protocol } from "devtools-protocol";
import type { Message } from "../background/logs/console-log.ts";
import { type Call, parseStack } from "../background/logs/stacks.ts";
import type { Tab } from "../background/tab/tab.ts";
import { consoleLevel, consoleText } from "../shared/console-text.ts";
import { isWebUrl } from "../shared/urls.ts";
import type { Debugger } from "./debugger.ts";
import type { ChromeScripts } from "./scripts.ts";

/** More than this in a second is a flood. A message counts as at least `LEAST_BYTES`. */
const FLOOD = { bytes: 2 << 20, milliseconds: 1000 };
const LEAST_BYTES = 1024;

/**
 * Once the console has been started, hears it from the Runtime domain, which misses nothing. Chrome queues its events
 * without limit, in front of every other session's answers, so a flood turns them off until they are asked for.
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
    cdp.on("Runtime.consoleAPICalled", ({ type, args, timestamp, executionContextId, stackTrace }, session) => {
      const ofError = parseStack(args.find(({ subtype }) => subtype === "error")?.description ?? "");
      this.hear({
        level: consoleLevel(type) ?? "",
        text: consoleText(args.map(describe)),
        calls: ofError.length ? ofError : callsOf(stackTrace?.callFrames),
        atMs: timestamp,
        source: scripts.originOf(executionContextId, session) ?? tab.url,
      });
    });
    cdp.on("Runtime.exceptionThrown", ({ exceptionDetails: details, timestamp }, session) => {
      const { text, exception, stackTrace, url = "", lineNumber, columnNumber } = details;
      const message = {
        level: "error",
        text: exception ? `${text} ${describe(exception)}` : text,
        calls: callsOf(stackTrace?.callFrames ?? [{ functionName: "", url, lineNumber, columnNumber }]),
        atMs: timestamp,
        source: scripts.originOf(details.executionContextId, session) ?? tab.url,
      };
      if (isWebUrl(url) && new URL(url).origin !== URL.parse(message.source)?.origin) tab.logs.console?.unmute(message);
      this.hear(message);
    });
  }

  get isOn(): boolean {
    return this.tab.logs.started.includes("console");
  }

  /** Gets the latest of what a flood kept from being heard, and the errors that the page could not see. */
  async catchUp(): Promise<void> {
    if (!this.isOn && !this.tab.logs.console?.entries.some(({ isMuted }) => isMuted)) return;
    await this.pausing;
    await this.scripts.enableRuntime();
  }

  private hear(message: Message): void {
    const { level, text, atMs: timestamp } = message;
    if (level && this.isOn && timestamp > this.heardUntil) this.tab.logs.console?.add(message);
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

function callsOf(frames: Omit<Protocol.Runtime.CallFrame, "scriptId">[] = []): Call[] {
  const lines = frames.map(
    ({ functionName, url, lineNumber, columnNumber }) => `${functionName}@${url}:${lineNumber + 1}:${columnNumber + 1}`,
  );
  return parseStack(lines.join("\n"));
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
