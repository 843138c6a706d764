import { wrap } from "../../page/main-world/wrap.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { CAPTURE } from "../../shared/presses.ts";
import { commands, type HookReport, hookStatus, reports } from "../channel.ts";
import { Clock } from "./clock.ts";
import { hurryIdleWork } from "./idle.ts";
import { isInView, Presence } from "./presence.ts";
import { answerRouted } from "./routed.ts";

const KEPT_REPORTS = 500;

export function installHooks(): void {
  const global: Window = window;
  const clock = new Clock();
  hurryIdleWork();
  answerRouted();
  const presence = new Presence(() => clock.rearm());
  /** Reports wait here until the content script has arrived. */
  let kept: HookReport[] | undefined = [];
  let released = false;
  let action: { answer: DialogAnswer } | undefined;
  let dialogsOpen = 0;
  let waits = 0;
  const waitingFor = <Result>(call: () => Result): Result => {
    waits++;
    try {
      return call();
    } finally {
      waits--;
    }
  };
  let captor: Element | undefined;

  let departure: NavigateEvent | undefined;
  navigation.addEventListener("navigate", (event) => {
    departure = event;
  });
  navigation.addEventListener("currententrychange", () => {
    departure = undefined;
  });

  const report = (message: HookReport): void => {
    if (!kept) reports.send(message);
    else if (kept.length < KEPT_REPORTS) kept.push(message);
  };

  hookStatus.answerWith(() => ({
    running: clock.depth + dialogsOpen > 0,
    waiting: waits > 0,
    departing: departure?.destination.sameDocument === false && !departure.signal.aborted,
  }));
  commands.listen((command) => {
    if ("tick" in command) clock.tick();
    else if ("acting" in command) action = command.acting ? { answer: command.acting } : undefined;
    else {
      released = !command.held;
      presence.hold(command.held);
      for (const message of kept ?? []) reports.send(message);
      kept = undefined;
    }
  });

  for (const type of ["alert", "confirm", "prompt"] as const) {
    wrap(global as Pick<Window, "prompt">, type as "prompt", (original, parameters) => {
      // A real dialog would block a tab that nobody sees. In view, and between actions, it is the person's to answer.
      if (released || (!action && isInView())) {
        dialogsOpen++;
        try {
          return original(...parameters);
        } finally {
          dialogsOpen--;
        }
      }
      const [message = "", offered = ""] = parameters;
      const { accept = false, promptText = String(offered) } = action?.answer ?? {};
      // An answer given in advance is for one question.
      if (action) action.answer = { accept: false };
      report({ dialog: { type, message: String(message) } });
      return { alert: undefined, confirm: accept, prompt: accept ? promptText : null }[type] as string | null;
    });
  }

  wrap(global, "open", (open, parameters) => {
    const opened = waitingFor(() => open(...parameters));
    const disowns = /noopener|noreferrer/.test(parameters[2] ?? "");
    const url = URL.parse(String(parameters[0] ?? ""), document.baseURI)?.href ?? "";
    const isNewWindow = !/^_(self|top|parent)$/i.test(parameters[1] ?? "") && (!opened || opened.top === opened);
    if (action && isNewWindow) report({ popup: { url, isBlocked: opened ? false : disowns ? undefined : true } });
    return opened;
  });

  wrap(XMLHttpRequest.prototype, "send", (send, parameters) => waitingFor(() => send(...parameters)));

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
