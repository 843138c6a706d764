// The layer's elements. They are styled one by one through the CSSOM, which no content security policy restricts.
import { LAYER_TAG } from "../page/dom/tree.ts";
import { COLOURS, POINTER_PATH } from "./mark.ts";

export const FONT = "600 12px/18px system-ui, sans-serif";
const LABEL = `position: absolute; max-width: 220px; padding: 1px 7px; border-radius: 6px; font: ${FONT};
  overflow: hidden; text-overflow: ellipsis; white-space: nowrap;`;

function part(parent: Node, name: string, css: string): HTMLElement {
  const element = document.createElement("div");
  element.className = name;
  element.style.cssText = css;
  return parent.appendChild(element);
}

export class Parts {
  readonly host = document.createElement(LAYER_TAG);
  /** A popover, to be in the top layer with modal dialogs. */
  readonly stage = part(
    this.host.attachShadow({ mode: "closed" }),
    "stage",
    `all: initial; position: fixed; inset: 0; overflow: hidden; pointer-events: none; contain: strict; direction: ltr;`,
  );
  readonly glow = part(this.stage, "glow", "position: absolute; inset: 0; opacity: 0;");
  readonly frame = part(
    this.stage,
    "frame",
    `position: absolute; left: 0; top: 0; opacity: 0; box-sizing: border-box; border: 2px solid ${COLOURS.amber};
    border-radius: 6px; outline: 1px solid #0006;`,
  );
  readonly verb = part(
    this.frame,
    "verb",
    `${LABEL} left: -2px; background: ${COLOURS.amber}; color: ${COLOURS.dark};`,
  );
  readonly pointer = part(this.stage, "pointer", "position: absolute; left: 0; top: 0; opacity: 0;");
  readonly arrow = document.createElementNS("http://www.w3.org/2000/svg", "path");
  readonly tag = part(this.pointer, "tag", `${LABEL} left: 14px; top: 20px;`);
  readonly chip = part(
    this.stage,
    "chip",
    `${LABEL} right: 14px; bottom: 14px; padding: 5px 12px 5px 26px; border-radius: 15px; color: ${COLOURS.white};
    outline: 1px solid #fff4;`,
  );
  readonly name = this.chip.appendChild(document.createTextNode(""));

  constructor() {
    this.host.inert = true;
    this.host.ariaHidden = "true";
    this.host.style.setProperty("all", "initial", "important");
    this.host.style.setProperty("display", "contents", "important");
    this.stage.popover = "manual";
    // Four strips cost far less to paint than one shadow the size of the page.
    const edges = { bottom: "0 0 auto", top: "auto 0 0", right: "0 auto 0 0", left: "0 0 0 auto" };
    for (const [towards, inset] of Object.entries(edges)) {
      const size = towards === "top" || towards === "bottom" ? "height" : "width";
      part(
        this.glow,
        "edge",
        `position: absolute; inset: ${inset}; ${size}: 18px; background: linear-gradient(to ${towards}, ${COLOURS.amber}b0, transparent);`,
      );
    }
    part(
      this.chip,
      "dot",
      `position: absolute; left: 11px; top: 10px; width: 8px; height: 8px; border-radius: 50%; background: ${COLOURS.amber};`,
    );
    const svg = this.pointer.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    svg.setAttribute("viewBox", "0 0 32 32");
    svg.style.cssText =
      "position: absolute; left: -10px; top: -6.5px; width: 32px; height: 32px; stroke-width: 1.5px; stroke-linejoin: round;";
    this.arrow.setAttribute("d", POINTER_PATH);
    svg.append(this.arrow);
  }
}
