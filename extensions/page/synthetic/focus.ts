// A tab that is not focused moves its focus in silence. These are the events that the page would have had.

import { descendants, focusedElement, is, lineage } from "../dom/tree.ts";
import { isEditingHost } from "../semantics/roles.ts";
import { isField } from "../semantics/states.ts";

/** Where the page believes the focus to be, and the field's value when it last heard `change` or `focus`. */
let known: { element: Element; value?: string; edited: boolean } | undefined;

let onMove: ((focused: Element | undefined) => void) | undefined;

const committed = new WeakMap<Element, string>();

function current(): Element | undefined {
  const element = focusedElement();
  return element && element !== document.body ? element : undefined;
}

function remember(element: Element | undefined): void {
  known = element && { element, value: isField(element) ? element.value : undefined, edited: false };
}

/** For a page that had real events until now. */
export function assumeFocusHeard(): void {
  remember(current());
}

export function followFocus(signal: AbortSignal, listener?: typeof onMove): void {
  onMove = listener;
  const options = { capture: true, signal };
  const whenReal = (listener: () => void) => (event: Event) => event.isTrusted && listener();
  addEventListener(
    "focus",
    whenReal(() => remember(current())),
    options,
  );
  addEventListener("blur", (event) => event.isTrusted && event.target !== window && remember(undefined), options);
  // A label moves the focus before it passes its click on.
  addEventListener("click", () => reportFocus(), options);
  const changed = (event: Event): void => {
    const field = event.composedPath()[0] as HTMLInputElement;
    // The browser does not know that the page has heard of this edit already.
    if (event.isTrusted && committed.get(field) === field.value) event.stopImmediatePropagation();
    else if (known) remember(known.element);
    if (event.isTrusted) committed.delete(field);
  };
  addEventListener("change", changed, options);
  addEventListener(
    "input",
    whenReal(() => known && Object.assign(known, { edited: true })),
    options,
  );
}

/** Fires `change` if the focused field was edited, as leaving it or pressing Enter does. */
export function commitEdit(): void {
  if (!known?.edited || !isField(known.element) || known.element.value === known.value) return;
  const { element } = known;
  remember(element);
  committed.set(element, element.value);
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Tells the page of a move of the focus that it has not heard of. */
export function reportFocus(): void {
  const [from, to] = [known?.element.isConnected ? known.element : undefined, current()];
  onMove?.(to);
  if (from === to) return;
  const fire = (target: Element | undefined, type: string, relatedTarget: Element | undefined): void => {
    const bubbles = type === "focusin" || type === "focusout";
    if (target?.isConnected)
      target.dispatchEvent(new FocusEvent(type, { bubbles, composed: true, relatedTarget, view: window }));
  };
  // Firefox fires `change` itself as a field gets `blur`, even a synthetic one. Committing covers where it did not.
  fire(from, "blur", to);
  commitEdit();
  remember(to);
  fire(from, "focusout", to);
  for (const type of ["focus", "focusin"]) fire(to, type, from);
}

export function moveFocus(element: HTMLElement | undefined): void {
  if (element) element.focus({ preventScroll: true });
  else (current() as HTMLElement | undefined)?.blur();
  reportFocus();
}

function isFocusable(element: Element): element is HTMLElement {
  if (element.matches(":disabled") || (is(element, "a") && !element.href && !element.hasAttribute("tabindex")))
    return false;
  return (element as HTMLElement).tabIndex >= 0 || element.hasAttribute("tabindex") || isEditingHost(element);
}

export function focusableAround(element: Element): HTMLElement | undefined {
  return lineage(element).find(isFocusable);
}

function isTabStop(element: HTMLElement): boolean {
  if (Number(element.getAttribute("tabindex")) < 0 || element.closest("[inert]")) return false;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  if (!is(element, "input") || element.type !== "radio" || element.checked) return true;
  return !radioGroup(element).some((radio) => radio.checked);
}

export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  const radios = (radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>('input[type="radio"]');
  return [...radios].filter(
    (other) => other === radio || (other.name && other.name === radio.name && other.form === radio.form),
  );
}

export function tabToNext(backwards: boolean): void {
  const from = current();
  const rank = ({ tabIndex }: HTMLElement): number => (tabIndex > 0 ? tabIndex : 2 ** 31);
  const stops = descendants(document.querySelector("dialog:modal") ?? document)
    .filter(isFocusable)
    .filter((element) => element === from || isTabStop(element))
    .toArray()
    .sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  const next = stops[stops.indexOf(from as HTMLElement) + 1];
  moveFocus(next);
  next?.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (is(next, "input") && isField(next)) next.select();
}
