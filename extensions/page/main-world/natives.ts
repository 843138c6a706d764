// The companion runs among the page's own scripts, which may replace any built-in. These are taken as it starts.
const { apply } = Reflect;
const { addEventListener: add, dispatchEvent: dispatch } = EventTarget.prototype;

export function listenOn(
  target: EventTarget,
  type: string,
  listener: (event: Event) => void,
  options?: AddEventListenerOptions,
): void {
  apply(add, target, [type, listener, options]);
}

export function dispatchOn(target: EventTarget, event: Event): boolean {
  return apply(dispatch, target, [event]);
}
