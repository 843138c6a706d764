// Watches one action from inside the page. Only a listener there can tell that input arrived, and where.

import type { Point } from "../../shared/geometry.ts";
import { words } from "../../shared/text.ts";
import type { LastPage } from "../changes/surroundings.ts";
import { platform } from "../dom/platform.ts";
import { elementAt, elementOf, shadowOf } from "../dom/tree.ts";
import { boxesOf } from "../dom/visibility.ts";
import { mention } from "../locate/locate.ts";
import { catchChoosers } from "../main-world/chooser.ts";
import type { Logged } from "../main-world/console.ts";
import type { Prompt } from "../main-world/prompts.ts";
import { isDisabled, isMarkedChosen } from "../semantics/states.ts";
import { reaches, surfacesOf } from "./aim.ts";
import { type NewTab, takeNewTab } from "./new-tabs.ts";

/** Sent as it happens, since the input may end the document before anything could ask. */
export type Notice =
  | { heard: string }
  | { chooser: true }
  | { prompt: Prompt }
  | { missed: string }
  /** From now on, the page tells the action's work from the rest. */
  | { began: true }
  | { secret: string; origin: string }
  | { logged: Logged[]; dropped: number; source: string }
  | { copied: string }
  | { newTab: NewTab }
  /** The field whose unsaved text kept a link or a form from leaving the page. */
  | { keptDraft: string }
  | { lastPage: LastPage }
  /** The address of data that the page made and is saving. */
  | { saving: string }
  | Mishap;

/** A press that would have missed and was not sent, one that hit something else, or one that cost the element its click. */
export type Mishap = { mishap: "unsent" | "slipped" } | { mishap: "missed"; hit: string };

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const OTHER_EVENTS = [
  "pointermove",
  "focus",
  "wheel",
  "keydown",
  "keyup",
  "beforeinput",
  "input",
  "dragstart",
  "dragover",
  "drop",
];

/** These come only after an event that has been told of, and each notice costs a message. */
const FOLLOWING_EVENTS = words("mouseup click auxclick dblclick contextmenu");
const COUNTED_EVENTS = ["pointerdown", "pointerup", "keydown", "keyup", "input"];

export class InputMonitor {
  private readonly ending = new AbortController();
  private readonly heard = new Set<string>();
  private guarded:
    | { element: Element; lookalike: string; state: "waiting" | "hit" | "missed" | "over"; until: string }
    | undefined;
  private departure: NavigateEvent | undefined;
  private submission: SubmitEvent | undefined;
  private unloading = false;
  private readonly countsBefore = new Map(COUNTED_EVENTS.map((type) => [type, performance.eventCounts?.get(type)]));
  chooser: HTMLInputElement | undefined;
  pointerAt: Point | undefined;

  constructor(
    private readonly notify: (notice: Notice) => void,
    private readonly onInput: () => void,
  ) {
    const { signal } = this.ending;
    const options = { capture: true, signal };
    for (const type of PRESS_EVENTS) addEventListener(type, (event) => this.hearPress(event as MouseEvent), options);
    for (const type of OTHER_EVENTS) addEventListener(type, (event) => this.hear(event), { ...options, passive: true });
    addEventListener("submit", (event) => this.hearSubmit(event), options);
    addEventListener("click", (event) => this.clicked(event, elementOf(event)), { signal });
    navigation.addEventListener("navigate", (event) => this.hearNavigate(event), { signal });
    catchChoosers(signal, (input) => {
      this.chooser = input;
      notify({ chooser: true });
    });
  }

  /** A page can stop an event before any other listener hears it, but the browser still counts it. */
  reviewCounts(): void {
    for (const [type, before] of this.countsBefore) if (performance.eventCounts?.get(type) !== before) this.note(type);
  }

  /** Aborts when the action ends. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  end(): void {
    this.ending.abort();
  }

  /** From now on, a press that would land on anything but the element is kept from the page. */
  guard(element: Element, until: "press" | "release"): void {
    this.guarded = { element, lookalike: likeness(element), state: "waiting", until };
  }

  mayPress({ x, y }: Point): boolean {
    const { guarded } = this;
    if (guarded?.state !== "waiting" || reaches(elementAt(x, y), guarded.element)) return true;
    this.notify({ mishap: "unsent" });
    return false;
  }

  /** Whether the action began a navigation to another document, or a download, that is still under way. */
  get leaving(): "page" | "download" | undefined {
    const { departure, submission } = this;
    if (departure && !departure.defaultPrevented && platform.isDownload(departure)) return "download";
    if (departure)
      return departure.defaultPrevented || departure.signal.aborted || !this.unloading ? undefined : "page";
    const form = submission?.defaultPrevented === false ? (submission.target as HTMLFormElement) : undefined;
    const setting = (name: string): string | null | undefined =>
      submission?.submitter?.getAttribute(`form${name}`) ?? form?.getAttribute(name);
    return form?.isConnected && setting("method") !== "dialog" && !setting("target") ? "page" : undefined;
  }

  clicked(event: MouseEvent, target: Element | undefined): void {
    const newTab = target && takeNewTab(event, target, platform.hasRealInput);
    if (newTab) this.notify({ newTab });
  }

  private hearSubmit(event: SubmitEvent): void {
    this.submission = event;
  }

  private hearNavigate(event: NavigateEvent): void {
    this.departure = event;
    if (platform.isDownload(event)) this.notify({ saving: event.destination.url.slice(0, 200) });
    this.unloading = !event.destination.sameDocument;
    // A router that intercepts the navigation keeps the document.
    const stays = (): void => {
      this.unloading = false;
    };
    navigation.addEventListener("currententrychange", stays, { once: true, signal: this.ending.signal });
  }

  private hear(event: Event): void {
    if (event.type === "pointermove") {
      const { clientX: x, clientY: y } = event as PointerEvent;
      this.pointerAt = { x, y };
    } else if (event.type !== "focus") this.onInput();
    this.note(event.type);
  }

  private note(type: string): void {
    if (this.heard.has(type) || FOLLOWING_EVENTS.has(type)) return;
    this.heard.add(type);
    this.notify({ heard: type });
  }

  private hearPress(event: MouseEvent): void {
    const { guarded } = this;
    if (guarded?.state === "waiting" && event.type === "pointerdown") {
      const hit = receiverOf(event);
      guarded.state = reaches(hit, guarded.element) ? "hit" : "missed";
      if (guarded.state === "missed") this.notify({ mishap: "missed", hit: hit ? mention(hit) : "nothing" });
    } else if (guarded?.state === "hit" && event.type === "mousedown") {
      const receiver = receiverOf(event);
      if (
        receiver &&
        !reaches(receiver, guarded.element) &&
        reaches(elementAt(event.clientX, event.clientY), guarded.element)
      ) {
        guarded.state = "missed";
        this.notify({ mishap: "missed", hit: mention(receiver) });
      }
    } else if (guarded?.state === "hit" && event.type === "pointerup") {
      guarded.state = "over";
      if (guarded.until === "release" && hasSlipped(guarded.element, guarded.lookalike, event))
        this.notify({ mishap: "slipped" });
    }
    if (guarded?.state !== "missed") {
      this.hear(event);
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** The browser may send a press to an ancestor of what is under the pointer, if the page has just moved that. */
function receiverOf(event: MouseEvent): Element | null {
  const target = elementOf(event);
  // Inside a closed shadow root, the target is hidden from here.
  return target && !shadowOf(target) ? target : elementAt(event.clientX, event.clientY);
}

function likeness(element: Element): string {
  return `${element.localName} ${element.textContent?.slice(0, 200)}`;
}

/**
 * Whether the press itself cost the element its click, by moving, disabling or redrawing it. An element that went
 * away or was covered has acted on the press, as menus do.
 */
function hasSlipped(element: Element, lookalike: string, { clientX: x, clientY: y }: MouseEvent): boolean {
  const hit = elementAt(x, y);
  if (!element.isConnected) {
    const replacement = hit?.closest(element.localName);
    // A list may choose on the press, and draw itself again to show that.
    return Boolean(replacement && likeness(replacement) === lookalike && !isMarkedChosen(replacement));
  }
  if (reaches(hit, element)) return isDisabled(element);
  const boxes = surfacesOf(element).flatMap(boxesOf);
  return boxes.length > 0 && !boxes.some((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}
