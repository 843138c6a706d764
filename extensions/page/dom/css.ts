// CSS selectors that reach into shadow roots.

import { splitCss } from "../../shared/selector.ts";
import { parentNodeOf } from "./direct.ts";
import { descendants, isElement, shadowOf } from "./tree.ts";

/** Leaves out common elements that cannot have a shadow root, which on a large page is most of them. */
const POSSIBLE_HOSTS = ":not(td, tr, th, li, a, button, input, option, img, path, b, i, em, code)";

function hasShadowRoots(): boolean {
  return document
    .querySelectorAll(POSSIBLE_HOSTS)
    .values()
    .some((element) => shadowOf(element) !== null);
}

/** The matches in document order. Throws if the selector is not valid CSS. */
export function queryPiercing(css: string): Element[] {
  const inDocument = document.querySelectorAll(css);
  if (!hasShadowRoots()) return [...inDocument];
  const chains = splitCss(css, ",")
    .filter((part) => part !== ",")
    .map(chainOf);
  return descendants(document)
    .filter((element) => chains.some((chain) => matchesChain(element, chain, chain.length - 1)))
    .toArray();
}

interface Step {
  /** How the step relates to the one before it. */
  combinator: string;
  compound: string;
}

function chainOf(complex: string): Step[] {
  const steps: Step[] = [];
  let combinator = " ";
  for (const part of splitCss(complex, " \t\r\n>+~")) {
    if (/^[>+~]$/.test(part)) combinator = part;
    else if (part.trim()) {
      steps.push({ combinator, compound: part });
      combinator = " ";
    }
  }
  return steps;
}

function matchesChain(element: Element, chain: Step[], index: number): boolean {
  const step = chain[index];
  if (!step || !element.matches(step.compound)) return false;
  if (index === 0) return true;
  const goesUp = step.combinator === " " || step.combinator === ">";
  const repeats = step.combinator === " " || step.combinator === "~";
  const before = (at: Element): Element | null | undefined => (goesUp ? parentOrHost(at) : at.previousElementSibling);
  for (let at = before(element); at; at = repeats ? before(at) : null) {
    if (matchesChain(at, chain, index - 1)) return true;
  }
  return false;
}

function parentOrHost(element: Element): Element | undefined {
  const parent = parentNodeOf(element);
  return parent && isElement(parent) ? parent : (parent as Partial<ShadowRoot> | null)?.host;
}
