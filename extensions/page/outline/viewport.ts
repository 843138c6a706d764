import { overlap } from "../../shared/geometry.ts";
import { elementAt, isElement, lineage } from "../dom/tree.ts";
import { boxesOf, viewportArea, windowOnto } from "../dom/visibility.ts";
import type { OutlineOptions } from "./outline.ts";

const SAMPLES = { across: 12, down: 12 };

export function isOnScreen(element: Element): boolean {
  const area = windowOnto(element);
  return area !== undefined && boxesOf(element).some((box) => overlap(box, area));
}

/** Limits an outline to what is on screen, without going into what is not. */
export function onScreenOnly(): OutlineOptions {
  const screen = viewportArea();
  // A fixed or overflowing element can be on screen while its ancestors' boxes are not.
  const holdsSomethingShown = new Set<Element>();
  for (let row = 0.5; row < SAMPLES.down; row++) {
    for (let column = 0.5; column < SAMPLES.across; column++) {
      const hit = elementAt((screen.right * column) / SAMPLES.across, (screen.bottom * row) / SAMPLES.down);
      for (const at of lineage(hit)) holdsSomethingShown.add(at);
    }
  }
  const range = new Range();
  return {
    admits(node) {
      if (!isElement(node)) {
        range.selectNodeContents(node);
        return !node.data.trim() || overlap(range.getBoundingClientRect(), screen) !== undefined;
      }
      if (holdsSomethingShown.has(node)) return true;
      const box = node.getBoundingClientRect();
      if (box.bottom < 0 || box.top > screen.bottom) return false;
      return box.width === 0 || box.height === 0 || isOnScreen(node);
    },
  };
}
