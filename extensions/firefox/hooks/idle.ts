// A hidden tab is hardly ever told that it is idle, and its delayed tasks are slowed. Both are put on the hurried timers.

import { wrap } from "../../page/main-world/wrap.ts";
import { isReallyHidden } from "./presence.ts";

/** Long enough for the frame that the page's work leads to. */
const IDLE_AFTER_MS = 20;
const IDLE_FOR_MS = 10;

export function hurryIdleWork(): void {
  const global: Window = window;
  const { setTimeout: later, clearTimeout: forget } = window;
  const timers = new Map<number, ReturnType<typeof setTimeout>>();
  const cancelIdle = cancelIdleCallback.bind(window);
  wrap(global, "requestIdleCallback", (request, [callback, options]) => {
    if (typeof callback !== "function" || !isReallyHidden()) return request(callback, options);
    const run = (deadline: IdleDeadline): void => {
      cancelIdle(id);
      forget(timers.get(id));
      timers.delete(id);
      callback(deadline);
    };
    const id = request(run, options);
    const runNow = (): void => {
      const end = performance.now() + IDLE_FOR_MS;
      run({ didTimeout: false, timeRemaining: () => Math.max(0, end - performance.now()) });
    };
    timers.set(id, later(runNow, IDLE_AFTER_MS));
    return id;
  });
  wrap(global, "cancelIdleCallback", (cancel, [id]) => {
    forget(timers.get(id));
    timers.delete(id);
    cancel(id);
  });
  wrap(Scheduler.prototype, "postTask", (post, [task, options]) =>
    options?.delay && isReallyHidden()
      ? new Promise((resolve) => later(resolve, options.delay)).then(() => post(task, { ...options, delay: 0 }))
      : post(task, options),
  );
}
