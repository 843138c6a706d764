// Keeps a record of each element's listeners, which the DOM gives no way to ask for. Runs in the page's world.
import { EARLIER_LISTENER } from "../../shared/presses.ts";
import type { ListenerSource } from "./listeners.ts";
import { listenOn } from "./natives.ts";
import { wrap } from "./wrap.ts";

interface Added {
  listener: unknown;
  capture: boolean;
}

type Options = boolean | AddEventListenerOptions | undefined;

function captures(options: Options): boolean {
  return Boolean(typeof options === "object" ? options?.capture : options);
}

export function hookListeners(): ListenerSource {
  const records = new WeakMap<EventTarget, Record<string, Added[] | undefined>>();
  const remove = (target: EventTarget, type: string, listener: unknown, capture: boolean): void => {
    const all = records.get(target)?.[type] ?? [];
    const at = all.findIndex((added) => added.listener === listener && added.capture === capture);
    if (at >= 0) all.splice(at, 1);
  };
  const note = (target: EventTarget, type: string, listener: unknown, capture: boolean): void => {
    const record = records.get(target) ?? Object.create(null);
    records.set(target, record);
    remove(target, type, listener, capture);
    record[type] ??= [];
    record[type].push({ listener, capture });
  };
  const hearOfEarlier = (event: Event): void => {
    event.stopImmediatePropagation();
    note(event.composedPath()[0] ?? window, ...(event as CustomEvent<[string, unknown, boolean]>).detail);
  };
  listenOn(window, EARLIER_LISTENER, hearOfEarlier, { capture: true });
  wrap(EventTarget.prototype, "addEventListener", (add, [type, listener, options], target) => {
    add(type, listener, options);
    const signal = typeof options === "object" ? options?.signal : undefined;
    if (!listener || !(target instanceof Element) || signal?.aborted) return;
    const capture = captures(options);
    note(target, type, listener, capture);
    const forget = (): void => remove(target, type, listener, capture);
    if (signal) listenOn(signal, "abort", forget);
    if (typeof options === "object" && options?.once)
      listenOn(target, type, forget, { once: true, capture, passive: true });
  });
  wrap(EventTarget.prototype, "removeEventListener", (original, [type, listener, options], target) => {
    original(type, listener, options);
    if (target instanceof Element) remove(target, type, listener, captures(options));
  });
  return (element) => records.get(element) ?? {};
}
