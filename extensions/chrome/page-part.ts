import type { Frame, Remote } from "../background/tab/engine-port.ts";
import type { ChromeExtras } from "./extras.ts";

/** Chrome's additions to the engine in a frame. */
export function pageOf(frame: Frame): Remote<ChromeExtras> {
  return frame.addition<ChromeExtras>("driver");
}
