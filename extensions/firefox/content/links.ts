// A synthetic click may not open a tab, so omw opens it.

import { is, lineage } from "../../page/dom/tree.ts";
import type { DriverReport } from "../channel.ts";

function targetsNewTab(element: HTMLAnchorElement | HTMLFormElement): boolean {
  const name = element.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
  if (/^(|_self|_top|_parent)$/i.test(name) || name === window.name) return false;
  return (
    /^_blank$/i.test(name) ||
    (window === top && !document.querySelector(`:is(iframe, frame)[name="${CSS.escape(name)}"]`))
  );
}

/** Call when the page has had its say on a click. */
export function openIfNewTab(event: MouseEvent, target: Element, report: (message: DriverReport) => void): void {
  const link = lineage(target).find((at) => is(at, "a"));
  if (
    event.defaultPrevented ||
    event.isTrusted ||
    !link ||
    !/^https?:/.test(link.href) ||
    link.hasAttribute("download")
  )
    return;
  if (!targetsNewTab(link) && event.button !== 1 && !event.ctrlKey && !event.metaKey && !event.shiftKey) return;
  event.preventDefault();
  report({ open: link.href });
}

/** Covers the clicks and submissions that the page makes itself while an action is under way. */
export function watchNewTabs(signal: AbortSignal, report: (message: DriverReport) => void): void {
  addEventListener("click", (event) => openIfNewTab(event, event.composedPath()[0] as Element, report), { signal });
  const submitted = (event: SubmitEvent): void => {
    const form = event.target as HTMLFormElement;
    if (!event.defaultPrevented && targetsNewTab(form))
      report({ popup: { url: URL.parse(form.getAttribute("action") ?? "", document.baseURI)?.href ?? "" } });
  };
  addEventListener("submit", submitted, { signal });
}
