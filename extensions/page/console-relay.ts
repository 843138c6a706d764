// Passes what the page logs to the background, which all sessions share and which a flood of messages would swamp.

import { KEPT, TEXT_LIMIT } from "../shared/log-limits.ts";
import type { Notice } from "./input/input-monitor.ts";
import { type Logged, listening, logged } from "./main-world/console.ts";
import { masker } from "./semantics/secrets.ts";

const PERIOD_MS = 1000;
/** Entries that go at once in a period. Later ones wait for its end, or for a call from the background. */
const UNHELD = 100;

export class ConsoleRelay {
  private sent = 0;
  private held: Logged[] = [];
  private dropped = 0;

  constructor(
    private readonly notify: (notice: Notice) => void,
    signal: AbortSignal,
  ) {
    addEventListener("pagehide", () => this.flush(), { signal });
    logged.listen((entry) => this.add(entry), signal);
    listening.send(true);
    signal.addEventListener("abort", () => listening.send(false));
    this.flush();
  }

  /** Each is built anew, since the page could forge one. */
  private add({ level, text, stack, atMs, thrown, isMuted, dropped }: Logged): void {
    const short = (given: unknown): string => masker.abridge(String(given), TEXT_LIMIT);
    this.dropped += Number(dropped) || 0;
    const entry: Logged = {
      level: short(level),
      text: short(text),
      stack: short(stack),
      atMs: Number(atMs),
      thrown: thrown && (thrown === "own" ? "own" : "unrelated"),
      isMuted: isMuted === true,
    };
    if (this.held.push(entry) > KEPT) {
      this.held.shift();
      this.dropped++;
    }
    if (++this.sent <= UNHELD) this.flush();
    if (this.sent > 1) return;
    setTimeout(() => {
      this.sent = 0;
      this.flush();
    }, PERIOD_MS);
  }

  flush(): void {
    if (this.held.length) this.notify({ logged: this.held, dropped: this.dropped, source: location.href });
    this.held = [];
    this.dropped = 0;
  }
}
