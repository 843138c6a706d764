// Reading a DOM that is nested more deeply than a script's stack allows.
import { CONTROL_ROLES } from "../../shared/role-names.ts";
import { oneLine } from "../../shared/text.ts";
import { isElement, isText } from "../dom/tree.ts";
import { roleOf } from "./roles.ts";

/** The walks that keep a page's structure go this many elements deep. */
export const DEEPEST = 250;

/** Each stretch of text that shows, and each control, in order. A control's own text is left to its name. */
export function* flatParts(root: Element): Generator<string | Element, undefined> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  let control: Element | undefined;
  for (let node: Node | null = root; node; node = walker.nextNode()) {
    const element = isElement(node) ? node : node.parentElement;
    const text = isText(node) ? oneLine(node.data) : "";
    if (!element || !(text || CONTROL_ROLES.has(roleOf(element))) || control?.contains(node)) continue;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    if (isElement(node)) control = node;
    if (text || node === control) yield text || element;
  }
}
