import { wrap } from "../../page/main-world/wrap.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { CAPTURE, type HookReport, onCommand, tellContent } from "../channel.ts";
import { Clock } from "./clock.ts";
import { hookConsole } from "./console.ts";

const KEPT_REPORTS = 500;

export function installHooks(): void {
  const global: Window = window;
  const clock = new Clock();
  /** Reports wait here until the content script has arrived. */
  let kept: HookReport[] | undefined = [];
  let released = false;
  let recording: boolean | undefined;
  let action: { answer: DialogAnswer; requests: number } | undefined;
  /** Requests begun while the page loads. They count until its first action. */
  let loading: { requests: number } | undefined = { requests: 0 };
  let dialogsOpen = 0;
  let sending = 0;
  let captor: Element | undefined;

  let departure: NavigateEvent | undefined;
  navigation.addEventListener("navigate", (event) => {
    departure = event;
  });
  navigation.addEventListener("currententrychange", () => {
    departure = undefined;
  });

  const report = (message: HookReport): void => {
    if (!kept) tellContent(message);
    else if (kept.length < KEPT_REPORTS) kept.push(message);
  };

  onCommand((command) => {
    if ("tick" in command) clock.tick();
    else if ("acting" in command) {
      action = command.acting ? { answer: command.acting, requests: 0 } : undefined;
      loading = undefined;
    } else if ("status" in command) {
      tellContent({
        status: {
          running: clock.depth + dialogsOpen > 0,
          sending: sending > 0,
          departing: departure?.destination.sameDocument === false && !departure.signal.aborted,
          requests: (action ?? loading)?.requests ?? 0,
          timerIn: clock.timerIn(),
        },
      });
    } else if ("held" in command) {
      released = !command.held;
      for (const message of kept ?? []) tellContent(message);
      kept = undefined;
    } else {
      if (recording === undefined && command.recording) hookConsole((entry) => recording && report({ console: entry }));
      if (recording !== undefined || command.recording) ({ recording } = command);
    }
  });

  for (const type of ["alert", "confirm", "prompt"] as const) {
    wrap(global as Pick<Window, "prompt">, type as "prompt", (original, parameters) => {
      // A real dialog would block a tab that nobody sees. In view, and between actions, it is the person's to answer.
      if (released || (!action && !document.hidden)) {
        dialogsOpen++;
        try {
          return original(...parameters);
        } finally {
          dialogsOpen--;
        }
      }
      const [message = "", offered = ""] = parameters;
      const { accept = false, promptText = String(offered) } = action?.answer ?? {};
      report({ dialog: { type, message: String(message) } });
      return { alert: undefined, confirm: accept, prompt: accept ? promptText : null }[type] as string | null;
    });
  }

  wrap(global, "open", (open, parameters) => {
    const opened = open(...parameters);
    const disowns = /noopener|noreferrer/.test(parameters[2] ?? "");
    if (action && !opened && !(disowns && navigator.userActivation.isActive)) report({ popupBlocked: true });
    return opened;
  });

  // The background hears of a request some time after it began; by then the page would have passed for quiet.
  const tally = (): { requests: number } | undefined =>
    action ?? (document.readyState === "complete" ? undefined : loading);
  const counted = (): (() => void) => {
    const during = tally() ?? { requests: 0 };
    during.requests++;
    return () => void during.requests--;
  };
  wrap(global, "fetch", (fetch, parameters) =>
    tally() ? fetch(...parameters).finally(counted()) : fetch(...parameters),
  );
  wrap(XMLHttpRequest.prototype, "send", (send, parameters, request) => {
    if (tally()) request.addEventListener("loadend", counted(), { once: true });
    sending++;
    try {
      send(...parameters);
    } finally {
      sending--;
    }
  });

  // The browser knows no such pointer and would throw, which ends the page's handler.
  wrap(
    Element.prototype,
    "hasPointerCapture",
    (original, parameters, element) => element === captor || original(...parameters),
  );
  addEventListener(
    "lostpointercapture",
    () => {
      captor = undefined;
    },
    true,
  );
  for (const name of ["setPointerCapture", "releasePointerCapture"] as const) {
    wrap(Element.prototype, name, (original, parameters, element) => {
      if (!action) return original(...parameters);
      captor = name === "setPointerCapture" ? element : undefined;
      element.dispatchEvent(new CustomEvent(CAPTURE, { composed: true, detail: name === "setPointerCapture" }));
    });
  }
}
