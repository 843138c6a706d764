// Tells of what a page asks of the browser itself, where no agent can see the question. Runs in the page's world.

import { acting, Channel } from "./channel.ts";
import { catchCopies } from "./clipboard.ts";
import { listenOn } from "./natives.ts";
import type { Hold } from "./work.ts";
import { wrap } from "./wrap.ts";

const PROMPTS = [
  "print",
  "save",
  "geolocation",
  "notifications",
  "camera",
  "microphone",
  "screen",
  "clipboard-read",
] as const;
export type Prompt = (typeof PROMPTS)[number];

export const prompted = new Channel<Prompt>("omw:prompted");
/** Says that the tab is the person's, so that between actions its prompts are theirs. */
export const attended = new Channel<true>("omw:attended");

export function catchPrompts(isInView: () => boolean, hold: Hold): void {
  let isActing = false;
  let isAttended = false;
  const attend = (): void => {
    isAttended = true;
  };
  acting.listen((now) => {
    isActing = now;
  });
  attended.listen(attend);
  for (const type of ["pointerdown", "keydown"])
    listenOn(window, type, (event) => event.isTrusted && !isActing && attend(), { capture: true, passive: true });
  const isForAgent = (): boolean => isActing || !(isAttended || isInView());
  catchCopies(isForAgent);

  // These two would block the tab, or open a window in front of the person.
  const global: Window & { showSaveFilePicker?(): Promise<unknown> } = window;
  wrap(global, "print", (print) => (isForAgent() ? prompted.send("print") : print()));
  if (global.showSaveFilePicker) {
    wrap(global as Required<typeof global>, "showSaveFilePicker", (show, parameters) => {
      if (!isForAgent()) return show(...parameters);
      prompted.send("save");
      return Promise.reject(new DOMException("The user aborted a request.", "AbortError"));
    });
  }

  const query = navigator.permissions.query.bind(navigator.permissions);
  /** Ends once the prompt is reported, or the page has the answer that the browser gives unasked. */
  const ask = (name: Prompt, answered: Promise<void>): Promise<void> => {
    const state = name === "screen" ? Promise.reject() : query({ name: name as PermissionName });
    // A browser that cannot tell the state asks each time.
    return state.then(
      ({ state }) => (state === "prompt" ? prompted.send(name) : answered),
      () => prompted.send(name),
    );
  };
  const watch = <Owner extends object>(
    owner: Owner | undefined,
    method: keyof Owner,
    name: (first: unknown) => Prompt,
  ): void => {
    if (!owner?.[method]) return;
    wrap(owner as Record<keyof Owner, (...all: unknown[]) => unknown>, method, (original, parameters) => {
      if (!isActing) return original(...parameters);
      // A page's own Promise may lack withResolvers.
      let resolve = (): void => {};
      const answered = new Promise<void>((done) => {
        resolve = done;
      });
      hold(ask(name(parameters[0]), answered));
      const telling = (callback: unknown): unknown =>
        typeof callback === "function"
          ? (...answer: unknown[]) => {
              resolve();
              callback(...answer);
            }
          : callback;
      const result = original(...parameters.map(telling));
      return result instanceof Promise ? result.finally(resolve) : result;
    });
  };
  // Some of these exist only in secure pages.
  for (const method of ["getCurrentPosition", "watchPosition"] as const)
    watch(window.Geolocation?.prototype, method, () => "geolocation");
  for (const method of ["read", "readText"] as const)
    watch(window.Clipboard?.prototype, method, () => "clipboard-read");
  watch(window.Notification, "requestPermission", () => "notifications");
  watch(window.MediaDevices?.prototype, "getUserMedia", (wanted) =>
    (wanted as MediaStreamConstraints)?.video ? "camera" : "microphone",
  );
  watch(window.MediaDevices?.prototype, "getDisplayMedia", () => "screen");
}
