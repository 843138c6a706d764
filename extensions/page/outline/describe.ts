// One element as a line.

import { sizeOf } from "../../shared/geometry.ts";
import { CELL_ROLES, CONTROL_ROLES, LANDMARK_ROLES } from "../../shared/role-names.ts";
import { oneLine, quote, words } from "../../shared/text.ts";
import { attributeOf, styleOf, tagOf } from "../dom/direct.ts";
import { drawnText } from "../semantics/editor-text.ts";
import { editorSurface } from "../semantics/editors.ts";
import { hintFor } from "../semantics/hints.ts";
import { nameOf } from "../semantics/names.ts";
import { hasAuthorName, isEditingHost, NAMED_BY_CONTENT } from "../semantics/roles.ts";
import { statesOf } from "../semantics/states.ts";
import { holdsVirtual, PARTLY_DRAWN } from "../semantics/virtual.ts";
import type { Line } from "./line.ts";
import { isGrabbed } from "./signs.ts";

/** Roles that are worth a line even without a name. */
const STRUCTURE: ReadonlySet<string> = new Set([
  ...LANDMARK_ROLES,
  ...words(`alert alertdialog article dialog grid heading iframe menu menubar meter progressbar radiogroup status table
    tablist tabpanel toolbar tooltip tree treegrid`),
]);
const WORTH_A_NAME = words("application feed figure group img list log note timer");
const PICTURES = new Map(Object.entries({ canvas: "canvas", embed: "embed", object: "embed", video: "video" }));
/** A smaller canvas is an icon or a sparkline. */
const SMALLEST_PICTURE = 48 * 48;

/** The kind of an element whose content is only pixels. */
export function pictureKind(element: Element): string | undefined {
  const kind = PICTURES.get(tagOf(element));
  return kind && sizeOf(element.getBoundingClientRect()) >= SMALLEST_PICTURE ? kind : undefined;
}

export function meritsLine(element: Element, role: string): boolean {
  if (role === "generic") return pictureKind(element) !== undefined;
  return (
    STRUCTURE.has(role) ||
    (WORTH_A_NAME.has(role) && oneLine(nameOf(element)) !== "") ||
    pictureKind(element) !== undefined
  );
}

export function describe(element: Element, role: string, actionable: boolean, depth = 0, invisible = false): Line {
  const name = oneLine(nameOf(element));
  const line = { depth, owner: element, role, name, actionable, invisible };
  const picture = pictureKind(element);
  if (picture) return { ...line, role: picture, states: " (take a screenshot to see it)" };
  // What a code editor keeps in its input is a scrap of its text, and differs between browsers.
  const surface = role === "textbox" ? editorSurface(element) : undefined;
  const drawn = surface && drawnText(surface);
  const isPartial = drawn ? !drawn.isWhole : role === "textbox" && isEditingHost(element) && holdsVirtual(element);
  const states =
    (drawn ? ` shows=${quote(drawn.text)}` : statesOf(element, role, name, actionable)) + (isPartial ? " partial" : "");
  if (!actionable || CONTROL_ROLES.has(role)) return { ...line, states, gap: isPartial ? PARTLY_DRAWN : undefined };
  const isMeaningful = STRUCTURE.has(role) || WORTH_A_NAME.has(role) || (CELL_ROLES.has(role) && role !== "cell");
  return { ...line, role: isMeaningful ? role : "clickable", states: states + dragState(element) };
}

export function dragState(element: Element): string {
  return attributeOf(element, "draggable") === "true" || isGrabbed(styleOf(element).cursor) ? " draggable" : "";
}

export function withHint(line: Line, role: string): Line {
  const hint =
    line.actionable && !line.name
      ? hintFor(line.owner, role, role === "listbox" || line.states.includes(" value="))
      : "";
  return hint ? { ...line, states: `${line.states} hint=${quote(hint)}` } : line;
}

/** Whether a line inside an element says nothing that the element's own line does not. */
export function repeats(outer: Line, inner: Line): boolean {
  if (inner.role === "img" && !inner.actionable && outer.role === "clickable" && outer.name) return true;
  const isOwnControl =
    inner.actionable &&
    !(outer.actionable && (inner.role === "heading" || (inner.role === "clickable" && hasAuthorName(outer.owner))));
  if (isOwnControl || inner.role === "iframe" || inner.name === "") return false;
  if (!NAMED_BY_CONTENT.has(outer.role)) return !inner.role && inner.name.toLowerCase() === outer.name.toLowerCase();
  const squeezed = (text: string): string =>
    text
      .replace(/\[invisible: (.*?)\]| /g, "$1")
      .replaceAll(" ", "")
      .toLowerCase();
  return squeezed(outer.name).includes(squeezed(inner.name));
}
