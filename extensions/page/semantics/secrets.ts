// Which fields hold secrets, and the values seen in them.

import { isCredential } from "../../shared/credentials.ts";
import { isCommon, MASK, Masker } from "../../shared/masker.ts";
import { labelsOf } from "../dom/labels.ts";
import { everyMatch } from "../dom/matches.ts";
import { elementOf, is } from "../dom/tree.ts";

type Field = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /(^|\s)(current-password|new-password|one-time-code|cc-number|cc-csc)(\s|$)/i;
const PASSWORD_NAME = /(password|passwd|pwd)\]?$/i;
const CARD_NUMBER =
  /(card|\bcc)[\s_-]?(number|num\b|no\b|#)|(credit|debit)[\s_-]?card|kartennummer|n[uú]m[eé]ro de (la )?(carte|tarjeta)|卡号|カード番号/i;
const CARD_CODE = /(?<![a-z])(cv[cvn]|csc)(?![a-z])|security[\s_-]?code|card[\s_-]?(verification|code|cv[cv])|安全码/i;
const BESIDE_CARD = /name|holder|expir|month|year|type|zip|post|loyalty|library/i;
const TYPED = new Set(["text", "tel", "number", "password"]);
/** Before each action, only this many fields are judged by more than their type and `autocomplete`. */
const JUDGED = 200;

/** What each field that was ever secret is for. */
const purposes = new WeakMap<Element, string>();
let report: ((secret: string) => void) | undefined;

export const masker = new Masker();

function purposeOf(field: Field): string | undefined {
  const declared = SECRET_AUTOCOMPLETE.exec(field.getAttribute("autocomplete") ?? "")?.[2]?.toLowerCase();
  // A combobox calls itself a new password only to keep the browser's own suggestions away.
  if (declared && !(declared === "new-password" && field.role === "combobox")) return declared.replace("current-", "");
  if (field.type === "password") return "password";
  if (is(field, "input") && !TYPED.has(field.type)) return undefined;
  const isDotted = /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
  return isDotted || PASSWORD_NAME.test(field.name) ? "password" : cardPurpose(field);
}

function cardPurpose(field: Field): string | undefined {
  if (!/^[\d\s-]{0,30}$/.test(field.value)) return undefined;
  const labels = labelsOf(field).map(({ textContent }) => textContent);
  const names = [field.name, field.id, field.placeholder, field.ariaLabel, ...labels].map((name) => name ?? "");
  if (names.some((name) => CARD_CODE.test(name))) return "cc-csc";
  return names.some((name) => CARD_NUMBER.test(name) && !BESIDE_CARD.test(name)) ? "cc-number" : undefined;
}

export function isSecret(element: Element): boolean {
  if (!is(element, "input") && !is(element, "textarea")) return false;
  if (element.type === "hidden" && isCredential(element.name || element.id, element.value)) return true;
  const purpose = purposes.get(element) ?? purposeOf(element);
  // Some pages reveal a password by putting it in another field.
  if (!purpose) return masker.knows(element.value);
  purposes.set(element, purpose);
  if (masker.learn(element, element.value)) report?.(element.value);
  return true;
}

/** What a secret field is for, as a name. */
export function secretPurpose(element: Element): string | undefined {
  return isSecret(element) ? (purposes.get(element) ?? "password") : undefined;
}

/** A field's value as it may be shown. */
export function shownValue(element: Element, value: string): string {
  return value && isSecret(element) ? MASK : value;
}

/** Learns the secrets now on the page, before something reveals or copies them. */
export function noteSecrets(): void {
  let judged = 0;
  for (const field of everyMatch<HTMLInputElement>('input:not([type="checkbox"], [type="radio"])')) {
    const isDeclared = field.type === "password" || field.hasAttribute("autocomplete");
    if (isDeclared || (field.value && TYPED.has(field.type) && judged++ < JUDGED)) isSecret(field);
  }
}

/** Takes in other documents' secrets. A common one is left out, or every field that holds the same word would be masked. */
export function learnSecrets(secrets: string[]): void {
  for (const secret of secrets) if (!isCommon(secret)) masker.learn(secret, secret);
}

/** Tells of each secret, since a form can carry it into the next page's address, and a script into a dialog or a log. */
export function reportSecrets(listener: (secret: string) => void, signal: AbortSignal): void {
  report = listener;
  for (const secret of masker.all) listener(secret);
  const options = { capture: true, signal };
  const noteChange = (event: Event): void => {
    const field = elementOf(event);
    if (field) isSecret(field);
  };
  addEventListener("change", noteChange, options);
  addEventListener("submit", noteSecrets, options);
  signal.addEventListener("abort", () => {
    report = undefined;
  });
}

const reveals = new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === "password") purposes.set(target as Element, "password");
  }
});

/** Keeps a password field secret after the page turns it into a text field. */
export function watchReveals(root: Document | ShadowRoot): void {
  reveals.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
