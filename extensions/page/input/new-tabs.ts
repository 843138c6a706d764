// Links that open a tab. omw opens it itself, in the background: a browser would bring it to the front, where it takes
// the person's keys, or would not open it at all for a synthetic click.

import { is, lineage } from "../dom/tree.ts";

export interface NewTab {
  url: string;
  referrer?: string;
}

function targetOf(element: Element): string {
  return element.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
}

export function targetsNewTab(element: Element): boolean {
  const name = targetOf(element);
  if (/^(|_self|_top|_parent)$/i.test(name) || name === window.name) return false;
  return (
    /^_blank$/i.test(name) ||
    (window === top && !document.querySelector(`:is(iframe, frame)[name="${CSS.escape(name)}"]`))
  );
}

/** Call when the page has had its say on a click. Takes over the opening of its link's tab, if it has one. */
export function takeNewTab(event: MouseEvent, target: Element, isRealInput: boolean): NewTab | undefined {
  const link = lineage(target).find((at) => is(at, "a"));
  if (event.defaultPrevented || !link || !/^https?:/.test(link.href) || link.hasAttribute("download")) return undefined;
  if (!targetsNewTab(link) && event.button !== 1 && !event.ctrlKey && !event.metaKey && !event.shiftKey)
    return undefined;
  // Only the browser can give the new page its opener.
  const needsOpener = link.relList.contains("opener") || !/^(_blank|)$/i.test(targetOf(link));
  if (isRealInput ? needsOpener : event.isTrusted) return undefined;
  event.preventDefault();
  const policy = link.referrerPolicy || document.querySelector<HTMLMetaElement>('meta[name="referrer"]')?.content;
  const isWithheld = link.relList.contains("noreferrer") || /^(no-referrer|same-origin)$/.test(policy ?? "");
  return { url: link.href, referrer: isWithheld ? undefined : link.origin === origin ? location.href : `${origin}/` };
}
