// Synthetic input sets neither :hover nor, in a background tab, :focus. The style rules that reveal something by those
// are widened to match an attribute as well, and only the elements that such a rule is about get the attribute.

import { lineage, STATE_MARK } from "../../page/dom/tree.ts";

type State = "hover" | "focus" | "focus-within";

const REVEALS =
  /(^|; )(display|visibility|opacity|content|clip[\w-]*|(max-)?(height|width)|transform|translate|scale|left|right|top|bottom|inset|pointer-events|animation[\w-]*|grid-template-rows|--[\w-]+):/;
const STATE = /(?<!\\):(hover|focus-within|focus)(?![\w-])/g;
/** The compound selector that ends just here. */
const SUBJECT = /(?:\\.|\([^()]*\)|\[[^\]]*\]|[^\s>+~,()[\]])*$/;

export class PseudoStates {
  private readonly ruleCounts = new WeakMap<CSSStyleSheet, number>();
  private readonly widened = new Map<CSSStyleRule, string>();
  private readonly subjects = new Map<State, Set<string>>();
  private readonly marked = new Map<State, Element[]>();
  private focused: Element | undefined;
  /** Whether a style sheet of another site could not be read. */
  hasUnreadRules = false;

  constructor(signal: AbortSignal) {
    signal.addEventListener("abort", () => {
      for (const state of this.marked.keys()) this.mark(state, []);
      for (const [rule, selectorText] of this.widened) rule.selectorText = selectorText;
    });
  }

  hover(element: Element): void {
    this.mark("hover", lineage(element).toArray());
  }

  focus(element: Element | undefined): void {
    if (element === this.focused) return;
    this.focused = element;
    this.mark("focus", element ? [element] : []);
    this.mark("focus-within", lineage(element ?? null).toArray());
  }

  private mark(state: State, elements: Element[]): void {
    for (const root of new Set(elements.map((each) => each.getRootNode() as Document | ShadowRoot)))
      this.widenRulesOf(root);
    const subjects = [...(this.subjects.get(state) ?? [])].join(", ");
    // An editor would take the attribute for an edit.
    const wanted = subjects
      ? elements.filter((each) => each.matches(`:is(${subjects})`) && !each.parentElement?.isContentEditable)
      : [];
    for (const old of this.marked.get(state) ?? []) if (!wanted.includes(old)) old.removeAttribute(STATE_MARK + state);
    for (const each of wanted) each.toggleAttribute(STATE_MARK + state, true);
    this.marked.set(state, wanted);
  }

  private widenRulesOf(root: Document | ShadowRoot): void {
    for (const sheet of root.styleSheets) this.widenSheet(sheet);
  }

  private widenSheet(sheet: CSSStyleSheet): void {
    try {
      if (this.ruleCounts.get(sheet) === sheet.cssRules.length) return;
      this.ruleCounts.set(sheet, sheet.cssRules.length);
    } catch {
      this.hasUnreadRules = true;
      return;
    }
    this.widen(sheet.cssRules, "*");
  }

  private widen(rules: CSSRuleList, outer: string): void {
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && rule.styleSheet) this.widenSheet(rule.styleSheet);
      if (!(rule instanceof CSSGroupingRule)) continue;
      const { cssText } = rule;
      if (!/:(hover|focus)/.test(cssText)) continue;
      const isStyle = rule instanceof CSSStyleRule;
      this.widen(rule.cssRules, isStyle ? `:is(${rule.selectorText})` : outer);
      if (!isStyle || this.widened.has(rule) || !REVEALS.test(cssText.replace(/[{}]\s*/g, "; "))) continue;
      const { selectorText } = rule;
      this.widened.set(rule, selectorText);
      rule.selectorText = selectorText.replace(STATE, (pseudo, state: State, at: number) => {
        const subject = SUBJECT.exec(selectorText.slice(0, at))?.[0].replace(STATE, "").replace("&", outer) || "*";
        this.subjects.set(state, (this.subjects.get(state) ?? new Set<string>()).add(subject));
        return `:is(${pseudo}, [${STATE_MARK}${state}])`;
      });
    }
  }
}
