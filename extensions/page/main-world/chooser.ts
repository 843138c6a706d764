// Catches a file chooser before it opens. Pages often open one from an input that is in no document, where only
// the page's own world sees it.
import { dispatchOn, listenOn } from "./natives.ts";
import { wrap } from "./wrap.ts";

const CATCH = "omw:catch-chooser";
const CAUGHT = "omw:chooser";

/** Runs in the page's world. */
export function answerChooserRequests(): void {
  const prototype = HTMLInputElement.prototype;
  const originals = {
    click: prototype.click,
    showPicker: prototype.showPicker,
    dispatchEvent: prototype.dispatchEvent,
  };
  const ownBefore = Object.getOwnPropertyDescriptors(prototype);
  const catching = (original: (...parameters: never[]) => unknown): typeof original =>
    new Proxy(original, {
      apply(target, input: HTMLInputElement, parameters: [Event?]) {
        const opens = input.type === "file" && (parameters[0]?.type ?? "click") === "click";
        if (!opens) return Reflect.apply(target, input, parameters);
        return dispatchOn(document, new FocusEvent(CAUGHT, { relatedTarget: input }));
      },
    });
  let isCatching = false;
  const waiting: (() => void)[] = [];
  const toggle = (event: Event): void => {
    isCatching = (event as CustomEvent<boolean>).detail;
    if (!isCatching) for (const cancel of waiting.splice(0)) cancel();
    for (const [name, original] of Object.entries(originals)) {
      const own = ownBefore[name];
      if (isCatching) Reflect.set(prototype, name, catching(original));
      else if (own) Object.defineProperty(prototype, name, own);
      else Reflect.deleteProperty(prototype, name);
    }
  };
  listenOn(document, CATCH, toggle);

  if (!("showOpenFilePicker" in window)) return;
  wrap(window as Window & FilePicking, "showOpenFilePicker", (show, parameters) => {
    if (!isCatching) return show(...parameters);
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      multiple: parameters[0]?.multiple === true,
    });
    dispatchOn(document, new FocusEvent(CAUGHT, { relatedTarget: input }));
    return new Promise((resolve, reject) => {
      listenOn(input, "change", () => resolve([...(input.files ?? [])].map(handleFor)));
      waiting.push(() => reject(new DOMException("The user aborted a request.", "AbortError")));
    });
  });
}

interface FilePicking {
  showOpenFilePicker(options?: { multiple?: boolean }): Promise<object[]>;
}

/** The page gets a copy, which it can read and not write. */
function handleFor(file: File): object {
  const permission = async ({ mode = "read" } = {}): Promise<string> => (mode === "read" ? "granted" : "denied");
  return {
    kind: "file",
    name: file.name,
    getFile: async () => file,
    queryPermission: permission,
    requestPermission: permission,
  };
}

/** Keeps choosers from opening until the signal aborts, and reports each input that would have opened one. */
export function catchChoosers(signal: AbortSignal, caught: (input: HTMLInputElement) => void): void {
  const hear = (target: EventTarget | null | undefined, event: Event): void => {
    if (!(target instanceof HTMLInputElement) || target.type !== "file") return;
    event.preventDefault();
    caught(target);
  };
  document.addEventListener(CAUGHT, (event) => hear((event as FocusEvent).relatedTarget, event), { signal });
  addEventListener("click", (event) => hear(event.composedPath()[0], event), { signal, capture: true });
  document.dispatchEvent(new CustomEvent(CATCH, { detail: true }));
  signal.addEventListener("abort", () => document.dispatchEvent(new CustomEvent(CATCH, { detail: false })));
}
