// Catches what a page logs and throws, from the start of its document. Runs in the page's world.

import { CONSOLE_METHODS, consoleLevel, consoleText } from "../../shared/console-text.ts";
import { KEPT, TEXT_LIMIT } from "../../shared/log-limits.ts";
import { abridge } from "../../shared/text.ts";
import type { Causes } from "./causes.ts";
import { Channel, Question } from "./channel.ts";
import { listenOn } from "./natives.ts";
import { wrap } from "./wrap.ts";

export interface Logged {
  /** `request` is no message: its text is an address of another origin, and its stack says whose script asked for it. */
  level: string;
  text: string;
  stack: string;
  atMs: number;
  /** For what nothing caught: whether the action under way, or the page's loading, led to it. */
  thrown?: "own" | "unrelated";
  /** The browser hides what another origin's script threw. */
  isMuted?: boolean;
  /** How many entries before it were not kept. */
  dropped?: number;
}

export const logged = new Channel<Logged>("omw:logged");
/** Whether an engine wants the entries. They are kept until the first has come, and not made after the last has gone. */
export const listening = new Channel<boolean>("omw:listening");
export const holdsLogged = new Question<boolean>("omw:holds-logged");

/** Chrome previews this many properties of an object, and this many items of an array. */
const PREVIEW = { properties: 5, items: 100 };
const { now } = Date;
const Trace = Error;

export class PageLog {
  private kept: Logged[] | undefined = [];
  private dropped = 0;
  private unhook: (() => void) | undefined;
  private isAdding = false;
  /** What was rejected with no action under way, and how often. Nothing else tells which task a rejection comes from. */
  private readonly idleRejections = new Map<string, number>();

  constructor(causes: Causes) {
    this.hook();
    holdsLogged.answerWith(() => Boolean(this.kept?.length));
    listening.listen((isWanted) => {
      for (const [at, entry] of this.kept?.entries() ?? []) logged.send({ ...entry, dropped: at ? 0 : this.dropped });
      this.kept = undefined;
      if (isWanted) this.hook();
      else this.unhook?.();
    });
    listenOn(window, "error", (event) => {
      const { error, message, filename, lineno, colno } = event as ErrorEvent;
      const thrown = causes.isOfRound(causes.takeThrower()) ? "own" : "unrelated";
      // A resize loop is reported as an error, though nothing was thrown.
      if (!(event instanceof ErrorEvent) || message.startsWith("ResizeObserver loop")) return;
      this.add(() => ({
        level: "error",
        text: `Uncaught ${error ? describe(error) : message.replace(/^Uncaught /, "")}`,
        stack: /https?:/.test(stackOf(error)) ? stackOf(error) : `at ${filename}:${lineno}:${colno}`,
        isMuted: !error && !lineno,
        thrown,
      }));
    });
    listenOn(window, "unhandledrejection", (event) =>
      this.add(() => {
        const { reason } = event as PromiseRejectionEvent;
        const text = `Uncaught (in promise) ${describe(reason)}`;
        const idle = this.idleRejections.get(text) ?? 0;
        if (!causes.round && this.idleRejections.size < KEPT) this.idleRejections.set(text, idle + 1);
        return { level: "error", text, stack: stackOf(reason), thrown: idle > 1 ? "unrelated" : "own" };
      }),
    );
  }

  requested(url: URL | null): void {
    if (url && url.origin !== location.origin)
      this.add(() => ({ level: "request", text: url.href, stack: stackOf(new Trace()) }));
  }

  private hook(): void {
    if (this.unhook) return;
    const undo = CONSOLE_METHODS.filter((name) => name in console).map((method) =>
      wrap(console, method as "log", (original, parameters: unknown[]) => {
        const shown = method === "assert" ? parameters.slice(1) : parameters;
        if (method !== "assert" || !parameters[0])
          this.add(() => ({
            level: consoleLevel(method) ?? "log",
            text: consoleText(shown.map(describe)),
            stack: stackOf(shown.find((each) => each instanceof Trace) ?? new Trace()),
          }));
        original(...parameters);
      }),
    );
    // The person's own developer tools would otherwise go on naming the hook as the source of each message.
    this.unhook = () => {
      for (const each of undo) each();
      this.unhook = undefined;
    };
  }

  private add(make: () => Omit<Logged, "atMs">): void {
    if (this.isAdding || !this.unhook) return;
    this.isAdding = true;
    try {
      const { text, stack, ...rest } = make();
      const entry = { ...rest, text: abridge(text, TEXT_LIMIT), stack: stack.slice(0, TEXT_LIMIT), atMs: now() };
      if (!this.kept) logged.send(entry);
      else if (this.kept.push(entry) > KEPT) this.dropped += this.kept.splice(0, 1).length;
    } catch {
      // A value that throws when it is looked at must not break the page's call.
    } finally {
      this.isAdding = false;
    }
  }
}

/** Without the message, with which Chrome begins it. */
function stackOf(error: unknown): string {
  return error instanceof Trace && typeof error.stack === "string" ? error.stack.replace(error.message, "") : "";
}

/** Reads no getter, so that logging has no effect that it would not have had. */
function describe(value: unknown): string {
  if (
    typeof value !== "object" ||
    value === null ||
    value instanceof Trace ||
    value instanceof Date ||
    value instanceof RegExp
  )
    return String(value);
  if (value instanceof Element) return `${value.localName}${value.id && `#${value.id}`}`;
  const isArray = Array.isArray(value);
  const names = Object.keys(value);
  const limit = isArray ? PREVIEW.items : PREVIEW.properties;
  const items = names.slice(0, limit).map((name) => {
    const inner: unknown = Object.getOwnPropertyDescriptor(value, name)?.value;
    const text =
      typeof inner === "string" ? JSON.stringify(inner) : typeof inner === "object" && inner ? "…" : String(inner);
    return isArray ? text : `${name}: ${text}`;
  });
  const listed = [...items, ...(names.length > limit ? ["…"] : [])].join(", ");
  return isArray ? `[${listed}]` : `{${listed}}`;
}
