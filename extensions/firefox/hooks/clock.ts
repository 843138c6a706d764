// A hidden tab runs its frames and timers about once a second. This runs those that are due, so that the page works as
// it would in view. Each callback still runs once, and never early.
import { wrap } from "../../page/main-world/wrap.ts";
import { afterFrame } from "../frame-timer.ts";
import { isReallyHidden } from "./presence.ts";

interface Timer {
  due: number;
  fire(): void;
}

/** A chain of timers with no delay is run at once up to this length; a longer one is a loop. */
const CHAIN = 10;

export class Clock {
  /** How many of the page's callbacks are on the stack. */
  depth = 0;
  private chain = 0;
  private alarm: { due: number; timer: Animation } | undefined;
  private readonly immediates = new MessageChannel();
  private readonly frames = new Map<number, FrameRequestCallback>();
  private readonly timers = new Map<number, Timer>();
  private readonly cancelFrame = cancelAnimationFrame.bind(window);
  private readonly cancelTimer = clearTimeout.bind(window);

  constructor() {
    const global: Window = window;
    this.immediates.port1.onmessage = ({ data: id }: MessageEvent<number>) => this.timers.get(id)?.fire();
    wrap(global, "requestAnimationFrame", (request, [callback]) => {
      if (typeof callback !== "function") return request(callback);
      const id = request((time) => this.frames.delete(id) && this.run(() => callback(time)));
      this.frames.set(id, callback);
      this.wakeAt(0);
      return id;
    });
    wrap(global, "cancelAnimationFrame", (cancel, [id]) => {
      this.frames.delete(id);
      cancel(id);
    });
    for (const name of ["setTimeout", "setInterval"] as const) {
      wrap(global, name, (set, [handler, delay, ...rest]) => {
        if (typeof handler !== "function") return set(handler, delay, ...rest);
        return this.schedule(set, () => handler.apply(window, rest), Number(delay) || 0, name === "setInterval");
      });
    }
    for (const name of ["clearTimeout", "clearInterval"] as const) {
      wrap(global, name, (clear, [id]) => {
        this.timers.delete(Number(id));
        clear(id);
      });
    }
  }

  private schedule(set: Window["setTimeout"], callback: () => void, delay: number, repeats: boolean): number {
    let wasHurried = false;
    const chain = this.chain + 1;
    const fire = (): void => {
      if (repeats) timer.due = performance.now() + delay;
      else this.timers.delete(id);
      this.chain = chain;
      try {
        this.run(callback);
      } finally {
        this.chain = 0;
      }
    };
    const id = set(() => {
      const isEarly = wasHurried && performance.now() < timer.due;
      wasHurried = false;
      if (!isEarly) fire();
    }, delay);
    const timer: Timer = {
      due: performance.now() + delay,
      fire: () => {
        wasHurried = true;
        if (!repeats) this.cancelTimer(id);
        fire();
      },
    };
    this.timers.set(id, timer);
    this.wakeAt(timer.due);
    // Libraries defer their start-up this way, and would be a second late for each link of the chain.
    if (isReallyHidden() && !repeats && delay <= 0 && chain <= CHAIN) this.immediates.port2.postMessage(id);
    return id;
  }

  private run(callback: () => void): void {
    this.depth++;
    try {
      callback();
    } finally {
      this.depth--;
    }
  }

  tick(): void {
    const now = performance.now();
    const guarded = (callback: () => void): void => {
      try {
        callback();
      } catch (error) {
        reportError(error);
      }
    };
    const due = [...this.timers].filter(([, timer]) => timer.due <= now).sort(([, a], [, b]) => a.due - b.due);
    for (const [id, timer] of due) if (this.timers.has(id)) guarded(timer.fire);
    for (const [id, callback] of [...this.frames]) {
      this.cancelFrame(id);
      if (this.frames.delete(id)) guarded(() => this.run(() => callback(now)));
    }
  }

  rearm(): void {
    this.wakeAt(this.timers.values().reduce((first, { due }) => Math.min(first, due), this.frames.size ? 0 : Infinity));
  }

  /** Has `tick` called when something is due. */
  private wakeAt(due: number): void {
    if (due >= (this.alarm?.due ?? Infinity) || !isReallyHidden()) return;
    this.alarm?.timer.cancel();
    const timer = afterFrame(due - performance.now(), () => {
      this.alarm = undefined;
      this.tick();
      this.rearm();
    });
    this.alarm = { due, timer };
  }
}
