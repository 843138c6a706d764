// The engine's part that runs in the page's own world.
import { answerChooserRequests } from "./chooser.ts";
import { answerHandlerQuestions } from "./click-handlers.ts";

const PRESENT = "omw:present?";

/** Runs `install` once in a document, leaving no global behind for the page to find. */
export function startCompanion(install?: () => void): void {
  if (!document.dispatchEvent(new Event(PRESENT, { cancelable: true }))) return;
  document.addEventListener(PRESENT, (event) => event.preventDefault());
  answerHandlerQuestions();
  answerChooserRequests();
  install?.();
}
