// Lets the person point at an element. Their pointer moves in a frame that covers the page, from which no event reaches
// the page, and into which, being in a closed shadow root, the page cannot reach.

import { elementAt, isFrame, LAYER_TAG, lineage } from "../page/dom/tree.ts";
import { paneFor } from "../page/input/scroll.ts";
import type { Extras } from "../page/serve.ts";
import type { Target } from "../page/target.ts";
import type { Box, Point } from "../shared/geometry.ts";
import { COLOURS } from "./mark.ts";
import { FONT } from "./parts.ts";

/** `point` is given over a frame, whose elements only the background can reach. */
export interface Pointed {
  kind: "over" | "chosen" | "cancelled";
  point?: Point;
}

/** What the person means when they point at a part of it. */
const WHOLE =
  'a[href], button, summary, [role="button"], [role="link"], [role="tab"], [role="menuitem"], [role="option"]';

export class Picker implements Extras {
  private host: HTMLElement | undefined;
  private cover: HTMLElement | undefined;
  private outline: HTMLElement | undefined;
  private heard = Promise.withResolvers<Pointed>();

  constructor(private readonly target: Target) {}

  open(message: string, help: string): void {
    this.close();
    this.heard = Promise.withResolvers();
    const cover = Object.assign(document.createElement("iframe"), { popover: "manual", title: message });
    // A frame is opaque unless its colour scheme is that of its document.
    cover.style.cssText = "all: initial; position: fixed; inset: 0; width: 100%; height: 100%; color-scheme: light;";
    this.host = document.createElement(LAYER_TAG);
    this.host.style.setProperty("display", "contents", "important");
    this.host.attachShadow({ mode: "closed" }).append(cover);
    // Outside a modal dialog, it would be inert.
    ([...document.querySelectorAll(":modal")].at(-1) ?? document.documentElement).append(this.host);
    cover.showPopover();
    const inner = cover.contentDocument as Document;
    const part = (css: string, text = ""): HTMLElement => {
      const made = inner.body.appendChild(Object.assign(inner.createElement("div"), { textContent: text }));
      made.style.cssText = `position: fixed; box-sizing: border-box; pointer-events: none; ${css}`;
      return made;
    };
    inner.documentElement.style.cssText = "height: 100%; overflow: hidden; cursor: crosshair; user-select: none;";
    this.outline = part(
      `display: none; border: 2px solid ${COLOURS.amber}; border-radius: 4px; background: ${COLOURS.amber}40;`,
    );
    part(
      `left: 50%; top: 12px; translate: -50%; max-width: 80%; max-height: 30%; overflow: hidden; padding: 8px 16px; border-radius: 10px;
      font: ${FONT}; font-size: 14px; text-align: center; white-space: pre-line; background: ${COLOURS.dark}e8; color: ${COLOURS.white};`,
      `${message}\n${help}`,
    );
    this.cover = cover;
    this.listen(inner);
    cover.contentWindow?.focus();
  }

  private listen(inner: Document): void {
    const under = ({ clientX, clientY }: MouseEvent): Element | undefined => {
      const hit = this.lookThrough(() => elementAt(clientX, clientY));
      return lineage(hit).find((at) => at.matches(WHOLE)) ?? hit?.closest("svg") ?? hit ?? undefined;
    };
    const pointAt = (event: MouseEvent, kind: Pointed["kind"]): void => {
      const element = event.isTrusted ? under(event) : undefined;
      if (!element) return;
      const point = isFrame(element) ? { x: event.clientX, y: event.clientY } : undefined;
      if (!point) this.light(element.getBoundingClientRect());
      if (kind === "chosen") this.target.moveTo(element);
      if (point || kind === "chosen") this.tell({ kind, point });
    };
    inner.addEventListener("pointermove", (event) => pointAt(event, "over"));
    inner.addEventListener("click", (event) => pointAt(event, "chosen"));
    inner.addEventListener(
      "keydown",
      ({ key, isTrusted }) => isTrusted && key === "Escape" && this.tell({ kind: "cancelled" }),
    );
    const scroll = (event: WheelEvent): void => {
      event.preventDefault();
      paneFor(event.deltaY < 0 ? "up" : "down", under(event))?.scrollBy(event.deltaX, event.deltaY);
      pointAt(event, "over");
    };
    inner.addEventListener("wheel", scroll, { passive: false });
  }

  private lookThrough<T>(look: () => T): T {
    const style = this.cover?.style;
    style?.setProperty("pointer-events", "none");
    try {
      return look();
    } finally {
      style?.removeProperty("pointer-events");
    }
  }

  /** The same as the target's own, which would meet the cover. */
  holdAt(point: Point): ReturnType<Target["holdAt"]> {
    return this.lookThrough(() => this.target.holdAt(point));
  }

  light({ x, y, width, height }: Box): void {
    Object.assign(this.outline?.style ?? {}, {
      display: "block",
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
  }

  /** The last word stays, for a background that was busy with an earlier one. */
  private tell(pointed: Pointed): void {
    this.heard.resolve(pointed);
    this.heard = Promise.withResolvers();
    if (pointed.kind === "over") return;
    this.heard.resolve(pointed);
    this.host?.remove();
    // It went with the frame's document, and Firefox throws at any use of it.
    this.outline = undefined;
  }

  next(): Promise<Pointed> {
    return this.heard.promise;
  }

  close(): void {
    this.tell({ kind: "cancelled" });
  }
}
