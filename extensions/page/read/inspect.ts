import type { GetArgs, IsArgs } from "../../protocol.gen.ts";
import { isCredential, maskCredentials } from "../../shared/credentials.ts";
import { Failure } from "../../shared/failure.ts";
import type { Gap } from "../../shared/gaps.ts";
import { MASK } from "../../shared/masker.ts";
import { words } from "../../shared/text.ts";
import { is, withoutLayer } from "../dom/tree.ts";
import { isPresented, isRendered, isVisible } from "../dom/visibility.ts";
import { textIn } from "../input/text-entry.ts";
import { mention } from "../locate/locate.ts";
import { drawnText } from "../semantics/editor-text.ts";
import { editorSurface, editorSurfaces } from "../semantics/editors.ts";
import { nameOf } from "../semantics/names.ts";
import { roleOf } from "../semantics/roles.ts";
import { isSecret, masker, shownValue } from "../semantics/secrets.ts";
import { checkedState, currentValue, isDisabled, isReadOnly, takesText } from "../semantics/states.ts";
import { isUnseen, viewOf } from "../semantics/view.ts";
import { holdsVirtual, PARTLY_DRAWN } from "../semantics/virtual.ts";
import { plainText } from "./prose.ts";

export type Property = Exclude<GetArgs["property"], "count" | "title" | "url">;
export type PropertyValue = string | string[] | null | Record<string, string | number>;

/** The styles that say how something looks and where it sits; all of them would be some 10,000 characters. */
const STYLES =
  words(`display visibility opacity position z-index overflow-x overflow-y width height margin padding color
  background-color border border-radius font-family font-size font-style font-weight line-height text-align
  text-decoration-line cursor pointer-events transform`);

export function propertyOf(element: Element, property: Property, attribute?: string): PropertyValue {
  const value = read(element, property, attribute);
  return typeof value === "string" ? masker.mask(value) : value;
}

/** What a property of the element leaves out. */
export function gapIn(element: Element, property: Property): Gap | undefined {
  if (property !== "value" && property !== "text") return undefined;
  const surface =
    editorSurface(element) ??
    editorSurfaces()
      .values()
      .find((each) => element.contains(each));
  if (surface) return drawnText(surface).isWhole ? undefined : PARTLY_DRAWN;
  return holdsVirtual(element) ? PARTLY_DRAWN : undefined;
}

function read(element: Element, property: Property, attribute = ""): PropertyValue {
  switch (property) {
    case "text":
      if (is(element, "select")) return [...element.options].map((option) => option.label).join("\n");
      if (is(element, "input") && element.list) return [...element.list.options].map(({ value }) => value).join("\n");
      return isRendered(element) ? plainText(element, "marked") : shownValue(element, element.textContent ?? "");
    case "html":
      return maskedHtml(element);
    case "value":
      return controlValue(element);
    case "attr": {
      const value = element.getAttribute(attribute);
      if (value && is(element, "link")) return withoutLayer(value);
      if (value && is(element, "meta") && attribute.toLowerCase() === "content" && isCredential(element.name, value))
        return MASK;
      return value && attribute.toLowerCase() === "value" ? shownValue(element, value) : value;
    }
    case "box": {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, width, height };
    }
    case "styles": {
      const style = getComputedStyle(element);
      return Object.fromEntries(
        [...(attribute ? [attribute] : STYLES)].map((name) => [name, style.getPropertyValue(name)]),
      );
    }
    case "role":
      return roleOf(element);
    case "name":
      return isRendered(element) || isPresented(element) ? nameOf(element) : "";
  }
}

function controlValue(element: Element): string | string[] {
  if (is(element, "select"))
    return element.multiple ? [...element.selectedOptions].map(({ value }) => value) : element.value;
  if (takesText(element)) return shownValue(element, textIn(element));
  const value = currentValue(element) ?? (element as { value?: string | number }).value;
  if (value !== undefined) return shownValue(element, String(value));
  throw new Failure("element_action_failed", `${mention(element)} has no value`, "get its text instead");
}

function maskedHtml(element: Element): string {
  let html = is(element, "textarea") ? shownValue(element, element.innerHTML) : element.innerHTML;
  for (const field of element.querySelectorAll("input[value], textarea")) {
    if (!isSecret(field)) continue;
    const masked = field.outerHTML.replace(/(?<= value=")[^"]+|(?<=>)[^<]+(?=<\/textarea>$)/g, MASK);
    html = html.replaceAll(field.outerHTML, () => masked);
  }
  return withoutLayer(html).replace(/<meta [^>]+>/g, maskCredentials);
}

export function stateOf(element: Element, property: IsArgs["property"]): boolean {
  switch (property) {
    case "visible":
      return isVisible(element) && !isUnseen(viewOf(element));
    case "enabled":
      return !isDisabled(element);
    case "checked":
      return checkedState(is(element, "label") ? (element.control ?? element) : element) === true;
    case "editable":
      return (takesText(element) || is(element, "select")) && !isDisabled(element) && !isReadOnly(element);
  }
}
