// The toolbar icon and its tooltip.

import { COLOURS, POINTER_PATH } from "../../overlay/mark.ts";
import { logFault } from "../../shared/faults.ts";
import type { LinkState } from "../connection/link.ts";

type Look = "connected" | "controlled" | "idle" | "trouble" | "paused";

const LOOKS: Record<LinkState, Look> = {
  connected: "connected",
  unpaired: "idle",
  connecting: "idle",
  offline: "trouble",
  refused: "trouble",
  taken: "trouble",
  mismatch: "trouble",
  paused: "paused",
};

const icons: Partial<Record<Look, Record<number, ImageData>>> = {};

function icon(look: Look, size: number): ImageData {
  const pen = new OffscreenCanvas(size, size).getContext("2d") as OffscreenCanvasRenderingContext2D;
  const fill = (colour: string, trace: (path: Path2D) => void): void => {
    const path = new Path2D();
    trace(path);
    pen.fillStyle = colour;
    pen.fill(path);
  };
  pen.scale(size / 32, size / 32);
  fill(look === "connected" || look === "controlled" ? COLOURS.dark : COLOURS.grey, (path) =>
    path.roundRect(0, 0, 32, 32, 7),
  );
  if (look === "paused") for (const x of [9, 18]) fill(COLOURS.white, (path) => path.roundRect(x, 8, 5, 16, 1.5));
  else fill(look === "controlled" ? COLOURS.amber : COLOURS.white, (path) => path.addPath(new Path2D(POINTER_PATH)));
  if (look === "trouble") fill(COLOURS.red, (path) => path.arc(25, 7, 7, 0, 2 * Math.PI));
  return pen.getImageData(0, 0, size, size);
}

/** Sets the icon for every tab, or for one. With a session, it is the icon of a controlled tab. */
export function setToolbar(state: LinkState, tabId?: number, session?: string): void {
  const look = session === undefined ? LOOKS[state] : "controlled";
  const status = chrome.i18n.getMessage(
    session === undefined ? `tooltip_${state}` : "tooltip_controlled",
    session && [session],
  );
  icons[look] ??= { 16: icon(look, 16), 32: icon(look, 32) };
  chrome.action.setIcon({ tabId, imageData: icons[look] }).catch(logFault);
  chrome.action.setTitle({ tabId, title: `oh-my-webbridge: ${status}` }).catch(logFault);
}

let badged: number | undefined;

/** Shows how many requests wait for the person. */
export function setBadge(count: number): void {
  if (count === badged) return;
  badged = count;
  chrome.action.setBadgeBackgroundColor({ color: COLOURS.amber }).catch(logFault);
  chrome.action.setBadgeText({ text: count ? String(count) : "" }).catch(logFault);
}
