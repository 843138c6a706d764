// Selects, checkboxes and file inputs.
import type { UploadFile } from "../../protocol.gen.ts";
import { Failure } from "../../shared/failure.ts";
import { oneLine, quote } from "../../shared/text.ts";
import { platform } from "../dom/platform.ts";
import { elementAt, is, within } from "../dom/tree.ts";
import { mention } from "../locate/locate.ts";
import { Listeners } from "../main-world/listeners.ts";
import { roleOf } from "../semantics/roles.ts";
import { CHECKABLE_ROLES, checkedState } from "../semantics/states.ts";
import { announceEdit } from "./text-entry.ts";

const LISTED_OPTIONS = 30;

export function asSelect(element: Element): HTMLSelectElement {
  if (is(element, "select")) return element;
  throw new Failure("element_action_failed", `${mention(element)} is not a select`, "click it, then click the option");
}

export function optionsFor(select: HTMLSelectElement, wanted: string[]): HTMLOptionElement[] {
  if (!select.multiple && wanted.length !== 1) {
    throw new Failure("invalid_args", `${mention(select)} takes one option`, "give one value");
  }
  const options = [...select.options];
  const loosely = (text: string): string => oneLine(text).toLowerCase();
  return wanted.map((text) => {
    const option =
      options.find(({ value }) => value === text) ??
      options.find(({ label }) => oneLine(label) === oneLine(text)) ??
      options.find(({ label, value }) => loosely(label) === loosely(text) || loosely(value) === loosely(text));
    if (option?.matches(":disabled")) {
      throw new Failure("element_disabled", `the option ${quote(option.label)} is disabled`, "choose another");
    }
    if (option) return option;
    const labels = options.slice(0, LISTED_OPTIONS).map(({ label }) => quote(oneLine(label)));
    const rest =
      options.length > LISTED_OPTIONS ? `, and ${options.length - LISTED_OPTIONS} more that get text lists` : "";
    const cause = `${mention(select)} has no option ${quote(text)}`;
    throw new Failure("element_missing", cause, `its options are ${labels.join(", ")}${rest}`);
  });
}

export function choose(select: HTMLSelectElement, chosen: HTMLOptionElement[]): void {
  const options = [...select.options];
  if (options.every((option) => option.selected === chosen.includes(option))) return;
  if (select.multiple) for (const option of options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  announceEdit(select);
}

export function isCheckable(element: Element): boolean {
  const isNative = is(element, "input") && (element.type === "checkbox" || element.type === "radio");
  return isNative || CHECKABLE_ROLES.has(roleOf(element)) || element.hasAttribute("aria-pressed");
}

/** Whether a click is needed to reach the wanted state. */
export function needsToggle(element: Element, wanted: boolean): boolean {
  if (!isCheckable(element)) {
    throw new Failure("element_action_failed", `${mention(element)} is not a checkbox, radio or switch`, "use click");
  }
  const differs = checkedState(element) !== wanted;
  if (differs && !wanted && roleOf(element).endsWith("radio")) {
    throw new Failure("invalid_args", `${mention(element)} cannot be unchecked`, "check another of its group");
  }
  return differs;
}

export function isFileInput(element: Element | undefined): element is HTMLInputElement {
  return is(element, "input") && element.type === "file";
}

export function requireRoomForFiles(input: HTMLInputElement, count: number): void {
  if (count > 1 && !input.multiple) {
    throw new Failure("invalid_args", `${mention(input)} takes one file`, "upload them one at a time");
  }
}

/** Returns the names as read back before the page hears of them, since many pages then empty the input. */
export function giveFiles(input: HTMLInputElement, files: UploadFile[]): string[] {
  requireRoomForFiles(input, files.length);
  input.files = transferOf(files).files;
  const names = [...input.files].map((file) => file.name);
  announceEdit(input);
  return names;
}

function transferOf(files: UploadFile[]): DataTransfer {
  return platform.fileTransfer(
    files.map(({ name, type, data }) => new File([Uint8Array.fromBase64(data)], name, { type })),
  );
}

export function looksClickable(element: Element): boolean {
  const listeners = new Listeners();
  listeners.scan(element);
  return (
    getComputedStyle(element).cursor === "pointer" ||
    listeners.has(element) ||
    element.closest('a, button, label, [role="button"], [onclick]') !== null ||
    element.querySelector("a, button") !== null
  );
}

/** Returns the names of the files if the zone took the drop. */
export function dropFiles(zone: Element, files: UploadFile[]): string[] | undefined {
  const { x, y, width, height } = zone.getBoundingClientRect();
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const dataTransfer = transferOf(files);
  const takes = (target: Element, type: string): boolean =>
    !target.dispatchEvent(
      new DragEvent(type, { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true }),
    );
  const hit = elementAt(clientX, clientY);
  const target = hit && within(hit, zone) ? hit : zone;
  takes(target, "dragenter");
  if (takes(target, "dragover") && takes(target, "drop")) return files.map(({ name }) => name);
  takes(target, "dragleave");
  return undefined;
}
