// Roles, by WAI-ARIA 1.2 and HTML-AAM.

import { ALL_ROLES, CONTROL_ROLES } from "../../shared/role-names.ts";
import { words } from "../../shared/text.ts";
import { attributeOf, closest, hasAttribute, tagOf } from "../dom/direct.ts";
import { is, lineage, parentOf } from "../dom/tree.ts";

export const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);

const SYNONYMS = new Map([
  ["image", "img"],
  ["presentation", "none"],
]);

function table(pairs: string): ReadonlyMap<string, string> {
  return new Map([...words(pairs)].map((pair) => pair.split(":") as [string, string]));
}

const BY_TAG = table(`article:article aside:complementary blockquote:blockquote button:button caption:caption code:code
  dd:definition del:deletion details:group dfn:term dialog:dialog dt:term em:emphasis fieldset:group figure:figure
  form:form h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading hr:separator ins:insertion li:listitem
  main:main mark:mark math:math menu:list meter:meter nav:navigation ol:list optgroup:group option:option output:status
  p:paragraph progress:progressbar search:search strong:strong sub:subscript sup:superscript table:table tbody:rowgroup
  textarea:textbox tfoot:rowgroup thead:rowgroup time:time tr:row ul:list iframe:iframe frame:iframe`);

const BY_INPUT_TYPE = table(`button:button checkbox:checkbox file:button image:button number:spinbutton radio:radio
  range:slider reset:button search:searchbox submit:button hidden:none`);

const SECTIONING = words("article aside main nav section");
const TABLE_PARTS = words("tbody thead tfoot tr td th");

export function canonicalRole(word: string): string {
  const role = word.toLowerCase();
  return SYNONYMS.get(role) ?? role;
}

/** The element's role; "generic" if it has none. */
export function roleOf(element: Element): string {
  const explicit = attributeOf(element, "role")
    ?.split(/\s+/)
    .map(canonicalRole)
    .find((role) => ALL_ROLES.has(role));
  const implicit = implicitRole(element);
  if (!explicit || implicit === "iframe") return implicit;
  // What can be operated or has a name cannot be presentational.
  const mustStay = CONTROL_ROLES.has(implicit) || hasAttribute(element, "tabindex") || hasAuthorName(element);
  return explicit === "none" && mustStay ? implicit : explicit;
}

export function hasAuthorName(element: Element): boolean {
  return Boolean(attributeOf(element, "aria-label")?.trim()) || hasAttribute(element, "aria-labelledby");
}

function implicitRole(element: Element): string {
  const tag = tagOf(element);
  if (is(element, "input")) {
    const role = BY_INPUT_TYPE.get(element.type) ?? "textbox";
    return element.list && (role === "textbox" || role === "searchbox") ? "combobox" : role;
  }
  if (is(element, "select")) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (isEditingHost(element)) return "textbox";
  if (TABLE_PARTS.has(tag) && closest(element, "table")?.matches('[role="none"],[role="presentation"]')) return "none";
  switch (tag) {
    case "a":
    case "area":
      return hasAttribute(element, "href") || hasAttribute(element, "xlink:href") ? "link" : "generic";
    case "img":
      return attributeOf(element, "alt") === "" && !hasAuthorName(element) ? "none" : "img";
    case "svg":
      return hasAuthorName(element) || element.querySelector(":scope > title") ? "img" : "generic";
    case "summary":
      return is(element.parentNode, "details") ? "button" : "generic";
    case "section":
      return hasAuthorName(element) || hasAttribute(element, "title") ? "region" : "generic";
    case "td":
      return /^(tree)?grid$/.test(closest(element, "table")?.getAttribute("role") ?? "") ? "gridcell" : "cell";
    case "th":
      return /^row/i.test(attributeOf(element, "scope") ?? "") ? "rowheader" : "columnheader";
    case "header":
    case "footer":
      if (lineage(parentOf(element)).some((at) => SECTIONING.has(tagOf(at)))) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    default:
      return BY_TAG.get(tag) ?? "generic";
  }
}

/** The outermost element of a rich text editor. */
export function isEditingHost(element: Element): element is HTMLElement {
  if (!hasAttribute(element, "contenteditable") && !is(element, "body")) return false;
  return (
    (element as HTMLElement).isContentEditable &&
    (element === document.body || !element.parentElement?.isContentEditable)
  );
}
