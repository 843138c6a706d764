import { evalSnippets } from "@duckduckgo/autoconsent";
import { CHECK, CHECKED } from "../checks.ts";

const checks = new Map<string, () => unknown>(Object.entries(evalSnippets));

document.addEventListener(CHECK, async (event) => {
  // This script is injected for each consent action, and only one copy may answer.
  event.stopImmediatePropagation();
  const [name = "", id] = (event as CustomEvent<string>).detail.split(" ");
  const detail = await Promise.resolve()
    .then(checks.get(name))
    .then(Boolean, () => false);
  document.dispatchEvent(new CustomEvent(`${CHECKED} ${id}`, { detail }));
});
