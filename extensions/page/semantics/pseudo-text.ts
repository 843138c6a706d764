// The text of ::before and ::after, which the DOM offers only as a CSS value.

import { attributeOf, styleOf } from "../dom/direct.ts";

type Pseudo = "::before" | "::after";

const TOKENS = /"((?:\\.|[^"\\])*)"|([\w-]+)\(((?:"(?:\\.|[^"\\])*"|[^)"])*)\)|\//gs;

export function pseudoText(element: Element, pseudo: Pseudo, includesHidden: boolean): string {
  const style = styleOf(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || style.display === "none") return "";
  if (!includesHidden && (style.visibility !== "visible" || style.opacity === "0")) return "";
  let text = "";
  let isAlternative = false;
  for (const [token, literal, functionName, parameters = ""] of content.matchAll(TOKENS)) {
    const name = parameters.split(/[,\s]/)[0] ?? "";
    if (token === "/") [text, isAlternative] = ["", true];
    else if (literal !== undefined) text += unescaped(literal);
    else if (functionName === "attr") text += attributeOf(element, name) ?? "";
    else if (functionName === "counter") text += counterValue(element, pseudo, name);
  }
  return text && (isAlternative || style.display !== "inline") ? ` ${text} ` : text;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, hex?: string, character?: string) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (character ?? ""),
  );
}

/** Keeps one name from costing a whole large page; a counter set further back is left out. */
const COUNTER_REACH = 300;

/** Goes back through the document, adding up increments, to where the counter was last set. */
function counterValue(element: Element, pseudo: Pseudo, name: string): string {
  const amountIn = (list: string, unstated: number): number | undefined => {
    const parts = list.split(" ");
    const at = parts.indexOf(name);
    return at < 0 ? undefined : Number.isNaN(Number(parts[at + 1])) ? unstated : Number(parts[at + 1]);
  };
  const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_ELEMENT);
  walker.currentNode = element;
  let total = 0;
  for (let steps = 0; steps < COUNTER_REACH; steps++) {
    const parts = steps === 0 && pseudo === "::after" ? [pseudo, "::before", null] : ["::before", null];
    for (const part of parts) {
      const style = styleOf(walker.currentNode as Element, part);
      if (part && style.content === "none") continue;
      const set = amountIn(style.counterSet, 0);
      if (set !== undefined) return String(set + total);
      total += amountIn(style.counterIncrement, 1) ?? 0;
      const reset = amountIn(style.counterReset, 0);
      if (reset !== undefined) return String(reset + total);
    }
    if (!walker.previousNode()) return String(total);
  }
  return "";
}
