// A button on a page that was handed to the person, since the handoff's window falls behind at their first click. It
// only brings that window back: a page could trick them into pressing it.

import { LAYER_TAG } from "../page/dom/tree.ts";
import { COLOURS } from "./mark.ts";
import { FONT } from "./parts.ts";

export class Reminder {
  readonly pressed: Promise<void>;
  private readonly host = document.createElement(LAYER_TAG);

  constructor(label: string) {
    const button = Object.assign(document.createElement("button"), { textContent: label, popover: "manual" });
    this.pressed = new Promise((resolve) =>
      button.addEventListener("click", ({ isTrusted }) => isTrusted && resolve()),
    );
    // An image or an XML document has no place for it.
    if (!(document.documentElement instanceof HTMLElement && button instanceof HTMLElement)) return;
    button.style.cssText = `all: initial; position: fixed; right: 14px; bottom: 14px; padding: 9px 16px; cursor: pointer;
      border-radius: 18px; font: ${FONT}; background: ${COLOURS.amber}; color: ${COLOURS.dark}; box-shadow: 0 1px 6px #0008;`;
    this.host.style.setProperty("display", "contents", "important");
    this.host.attachShadow({ mode: "closed" }).append(button);
    document.documentElement.append(this.host);
    button.showPopover();
  }

  remove(): void {
    this.host.remove();
  }
}
