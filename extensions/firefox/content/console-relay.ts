// Passes console entries to the background, which all sessions share and which a flood of messages would swamp.

import type { ConsoleEntry } from "../../protocol.gen.ts";
import { KEPT, TEXT_LIMIT } from "../../shared/log-limits.ts";
import { abridge } from "../../shared/text.ts";
import type { DriverReport } from "../channel.ts";

const PERIOD_MS = 1000;
/** Entries that go at once in a period. Later ones wait for its end, or for a call from the background. */
const UNHELD = 100;

export class ConsoleRelay {
  private sent = 0;
  private held: ConsoleEntry[] = [];
  private dropped = 0;

  constructor(
    private readonly report: (message: DriverReport) => void,
    signal: AbortSignal,
  ) {
    addEventListener("pagehide", () => this.flush(), { signal });
  }

  add({ level, text }: ConsoleEntry): void {
    if (this.held.push({ level: String(level), text: abridge(String(text), TEXT_LIMIT) }) > KEPT) {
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
    if (this.held.length) this.report({ entries: this.held, dropped: this.dropped, source: location.href });
    this.held = [];
    this.dropped = 0;
  }
}
