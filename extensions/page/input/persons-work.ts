// What the person has typed in this document, which an action must neither interrupt nor lose.

import { queryPiercing } from "../dom/css.ts";
import { focusedElement } from "../dom/tree.ts";
import { isPresented } from "../dom/visibility.ts";
import { mention } from "../locate/locate.ts";
import { isField, isReadOnly, takesText } from "../semantics/states.ts";

const FIELDS = 'input, textarea, [contenteditable]:not([contenteditable="false"])';
const SEARCH = 'search *, [role="search"] *, [role="searchbox"], [type="search"]';

export class PersonsWork {
  private readonly drafts = new Set<Element>();
  private guardsDrafts = false;
  private typedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly isActing: () => boolean,
    private readonly onKept: (field: string) => void,
    signal: AbortSignal,
  ) {
    const options = { capture: true, passive: true, signal };
    const hear = (event: Event): void => {
      const field = event.composedPath()[0] as Element;
      if (!event.isTrusted || isActing() || !takesText(field)) return;
      this.typedAt = performance.now();
      if (event.type === "input") this.drafts.add(field);
    };
    for (const type of ["keydown", "input"]) addEventListener(type, hear, options);
    addEventListener("submit", ({ target }) => this.sent(target as Element), options);
    navigation.addEventListener("navigate", (event) => this.leaving(event), { signal });
  }

  /** For a borrowed tab. No browser says what was typed before omw came, so this errs towards keeping the page. */
  guardDrafts(): void {
    if (this.guardsDrafts) return;
    this.guardsDrafts = true;
    if (!navigator.userActivation.hasBeenActive) return;
    for (const field of queryPiercing(FIELDS)) if (takesText(field) && looksEdited(field)) this.drafts.add(field);
  }

  /** A field that holds unsaved text, as a message names it. */
  draft(): string | undefined {
    const field = [...this.drafts].find(holdsText);
    return field && mention(field);
  }

  /** How long ago the person last typed, if the focus is still in a field. */
  sinceTyping(): number | undefined {
    const focused = focusedElement();
    return focused && takesText(focused) && this.typedAt > 0 ? performance.now() - this.typedAt : undefined;
  }

  private sent(form: Element): void {
    for (const field of this.drafts) if (form.contains(field)) this.drafts.delete(field);
  }

  /** Only a link or a form is stopped. A script that leaves the page has usually just saved it. */
  private leaving(event: NavigateEvent): void {
    const leaves = event.sourceElement && !event.destination.sameDocument && event.downloadRequest === null;
    const field = this.guardsDrafts && this.isActing() && leaves && event.cancelable && this.draft();
    if (!field) return;
    event.preventDefault();
    this.onKept(field);
  }
}

/** Frameworks keep a field's default value in step with its text, but cannot hide that it was used. */
function looksEdited(field: Element): boolean {
  return (
    !isField(field) ||
    field.value !== field.defaultValue ||
    field.matches(":user-valid, :user-invalid") ||
    field === focusedElement()
  );
}

function holdsText(field: Element): boolean {
  const text = isField(field) ? field.value : field.textContent;
  return (
    Boolean(text?.trim()) && field.isConnected && isPresented(field) && !isReadOnly(field) && !field.matches(SEARCH)
  );
}
