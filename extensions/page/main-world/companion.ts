// The engine's part that runs in the page's own world.

import { answerChooserRequests } from "./chooser.ts";
import { hookListeners } from "./listener-hook.ts";
import { answerListenerQuestions } from "./listeners.ts";
import { dispatchOn, listenOn } from "./natives.ts";
import { catchPrompts } from "./prompts.ts";
import { followWork } from "./work.ts";

const PRESENT = "omw:present?";

/** Runs `install` once in a document, leaving no global behind for the page to find. */
export function startCompanion(install?: () => void, isInView = (): boolean => false): void {
  if (!dispatchOn(document, new Event(PRESENT, { cancelable: true }))) return;
  listenOn(document, PRESENT, (event) => event.preventDefault());
  answerChooserRequests();
  answerListenerQuestions(hookListeners());
  install?.();
  const hold = followWork();
  catchPrompts(isInView, hold);
}
