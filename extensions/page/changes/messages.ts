// Alerts, status messages and toasts. They may come and go while nobody looks, so each is noted as it shows.

import { oneLine, quote } from "../../shared/text.ts";
import { holdsAtMost, isElement, isOfLayer, lineage, parentOf } from "../dom/tree.ts";
import { masker } from "../semantics/secrets.ts";
import { editorText } from "../semantics/states.ts";
import { viewOf } from "../semantics/view.ts";

const LIVE = ':is([role="alert"], [role="status"], [aria-live], output):not([aria-live="off"])';
const NO_TOAST = 'dialog, input, select, textarea, [role="dialog"], [role="menu"], [role="listbox"], [role="tooltip"]';
/** A live region with more in it is a part of the page, such as a list of results. */
const LARGEST = { elements: 40, text: 500 };
/** What is gone sooner only showed that work was under way. An alert counts however brief it was. */
const BRIEFEST_MS = 700;
/** A batch of more records than this draws a page, and only its start is searched. */
const SEARCHED_RECORDS = 50;
const MOST_FOLLOWED = 30;

function isShort(element: Element): boolean {
  return holdsAtMost(element, LARGEST.elements) && element.textContent.trim().length <= LARGEST.text;
}

export function isInMessage(element: Element): boolean {
  const region = lineage(element).find((at) => at.matches(LIVE));
  return region !== undefined && isShort(region);
}

/** A message with no markup shows as a little text that floats over the page. */
function isToast(element: Element): boolean {
  return (
    isShort(element) &&
    !element.closest(NO_TOAST) &&
    !element.querySelector(NO_TOAST) &&
    lineage(element)
      .take(3)
      .some((at) => getComputedStyle(at).position === "fixed")
  );
}

function textShownBy(element: Element): string {
  const shows = element.checkVisibility({ visibilityProperty: true, opacityProperty: !element.getAnimations().length });
  return shows && isShort(element) && !viewOf(element).forReaders ? oneLine(editorText(element)) : "";
}

interface Shown {
  text: string;
  since: number;
  isTold: boolean;
}

export class Messages {
  private readonly followed = new Map<Element, Shown>();

  /** `onMissed` hears of each message that went before the session was told of it. */
  constructor(private readonly onMissed: (line: string) => void) {
    for (const region of document.querySelectorAll(LIVE).values().take(MOST_FOLLOWED)) this.look(region);
    this.takeUntold();
  }

  hear(records: readonly MutationRecord[]): void {
    const regions = new Set(this.followed.keys());
    for (const { target, addedNodes } of records.slice(0, SEARCHED_RECORDS)) {
      const around = (isElement(target) ? target : parentOf(target))?.closest(LIVE);
      if (around) regions.add(around);
      for (const added of around || addedNodes.length > 5 ? [] : addedNodes) {
        if (!isElement(added) || isOfLayer(added) || !added.isConnected) continue;
        const inside = added.matches(LIVE) ? added : (added.querySelector(LIVE) ?? (isToast(added) && added));
        if (inside) regions.add(inside);
      }
    }
    for (const region of regions) this.look(region);
  }

  /** The messages that show and that the session has not been told of. From now on they count as told. */
  takeUntold(): { element: Element; line: string }[] {
    for (const region of [...this.followed.keys()]) this.look(region);
    const untold = [...this.followed].filter(([, { isTold }]) => !isTold);
    for (const [, shown] of untold) shown.isTold = true;
    return untold.map(([element, { text }]) => ({ element, line: lineFor(element, text) }));
  }

  /** What shows now is about to go with the document. */
  leave(): void {
    for (const { element, line } of this.takeUntold()) if (element.matches(LIVE)) this.onMissed(`${line} (gone again)`);
  }

  private look(region: Element): void {
    const before = this.followed.get(region);
    const text = textShownBy(region);
    if (text === (before?.text ?? "")) return;
    const isAlert = region.matches('[role="alert"], [aria-live="assertive"]');
    // A status that gave way to another is out of date.
    const wasMissed =
      before &&
      !before.isTold &&
      (isAlert ? !text.includes(before.text) : !text && performance.now() - before.since >= BRIEFEST_MS);
    if (wasMissed) this.onMissed(`${lineFor(region, before.text)} (gone again)`);
    this.followed.delete(region);
    if (text && this.followed.size < MOST_FOLLOWED)
      this.followed.set(region, { text, since: performance.now(), isTold: false });
  }
}

function lineFor(region: Element, text: string): string {
  return `+ ${region.matches('[role="alert"]') ? "alert" : "status"} ${quote(masker.abridge(text, 300))}`;
}
