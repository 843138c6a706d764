// Which fields hold secrets, and the values seen in them.
import { MASK, Masker } from "../../shared/masker.ts";
import { is } from "../dom/tree.ts";

const SECRET_AUTOCOMPLETE = /(^|\s)(current-password|new-password|one-time-code|cc-number|cc-csc)(\s|$)/i;
const secretFields = new WeakSet<Element>();

export const masker = new Masker();

export function isSecret(element: Element): boolean {
  if (!is(element, "input") && !is(element, "textarea")) return false;
  const secret =
    secretFields.has(element) ||
    element.type === "password" ||
    // A combobox calls itself a new password only to keep the browser's own suggestions away.
    (SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") &&
      !element.matches('[role="combobox"][autocomplete="new-password"]'));
  if (secret) {
    secretFields.add(element);
    masker.learn(element, element.value);
  }
  // Some pages reveal a password by putting it in another field.
  return secret || masker.knows(element.value);
}

/** What a secret field is for, as a name. */
export function secretPurpose(element: Element): string | undefined {
  if (!isSecret(element)) return undefined;
  const declared = SECRET_AUTOCOMPLETE.exec(element.getAttribute("autocomplete") ?? "")?.[2];
  return declared?.toLowerCase().replace("current-", "") ?? "password";
}

/** A field's value as it may be shown. */
export function shownValue(element: Element, value: string): string {
  return value && isSecret(element) ? MASK : value;
}

/** Learns the secrets now on the page, before something reveals or copies them. */
export function noteSecrets(): void {
  for (const field of document.querySelectorAll("input[type=password], input[autocomplete]")) isSecret(field);
}

const reveals = new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === "password") secretFields.add(target as Element);
  }
});

/** Keeps a password field secret after the page turns it into a text field. */
export function watchReveals(root: Document | ShadowRoot): void {
  reveals.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
