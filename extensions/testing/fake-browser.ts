// A tab with a fake driver and a scripted page, on a clock that only moves when nothing else can.
import { settings } from "../background/storage/settings.ts";
import { type Driver, useDriver } from "../background/tab/driver.ts";
import { Session } from "../background/tab/session.ts";
import { Tab } from "../background/tab/tab.ts";
import type { Tick as PageTick } from "../page/action-watch.ts";
import type { Call, PageMessage } from "../page/serve.ts";
import { ended } from "../shared/failure.ts";

/** What the page answers as each rendering frame passes. After the last, it is quiet. */
export type Tick = Partial<PageTick> | "hangs";

const FRAME_MS = 16;
const realImmediate = (globalThis as unknown as { setImmediate(work: () => void): void }).setImmediate;

// Node 20 lacks this.
Promise.withResolvers ??= <T>() => {
  const parts = {} as PromiseWithResolvers<T>;
  parts.promise = new Promise<T>((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

export class FakeBrowser {
  readonly tab: Tab;
  now = 0;
  private readonly timers = new Set<{ at: number; work(): void }>();

  constructor(ticks: Tick[] = []) {
    Object.assign(globalThis, {
      performance: { now: () => this.now },
      setTimeout: (work: () => void, delay = 0) => this.at(this.now + delay, work),
      clearTimeout: (timer: ReturnType<FakeBrowser["at"]>) => this.timers.delete(timer),
      chrome: { scripting: { executeScript: async () => [] }, tabs: { connect: () => this.port(ticks) } },
    });
    Object.assign(settings, { allSites: true });
    const navigation = { wasAborted: (error: string) => error === "aborted" };
    useDriver({ drive: () => ({ navigation }) } as unknown as Driver);
    this.tab = new Tab(new Session({ name: "test", identity: "" }), { id: 1, borrowed: false });
  }

  at(at: number, work: () => void): { at: number; work(): void } {
    const timer = { at, work };
    this.timers.add(timer);
    return timer;
  }

  /** Lets time pass until the work has ended. */
  async run<T>(work: Promise<T>): Promise<T> {
    let isOver = false;
    void ended(work).then(() => {
      isOver = true;
    });
    for (;;) {
      await new Promise<void>((resolve) => realImmediate(resolve));
      if (isOver) return work;
      const [next] = [...this.timers].sort((a, b) => a.at - b.at);
      if (!next) throw new Error("the work waits for something that will never come");
      this.timers.delete(next);
      this.now = next.at;
      next.work();
    }
  }

  private port(ticks: Tick[]): object {
    let hear = (_: PageMessage): void => {};
    const answer = ({ id, method }: Call): void => {
      const value = method === "tick" ? (ticks.shift() ?? {}) : undefined;
      if (value !== "hangs") this.at(this.now + FRAME_MS, () => hear({ answers: [{ id, value }] }));
    };
    const unheard = { addListener() {}, removeListener() {} };
    const addListener = (listener: typeof hear): void => {
      hear = listener;
    };
    return {
      onMessage: { ...unheard, addListener },
      onDisconnect: unheard,
      postMessage: (calls: Call[]) => calls.forEach(answer),
      disconnect() {},
    };
  }
}
