// The flat tree: the DOM as it is rendered, through shadow roots and slots.

import { words } from "../../shared/text.ts";
import { attributeOf, firstChildOf, namespaceOf, nextSiblingOf, nodeTypeOf, parentNodeOf, tagOf } from "./direct.ts";
import { briefly } from "./memo.ts";
import { platform } from "./platform.ts";

/** Besides custom elements, only these can have a shadow root. Asking the browser is slow. */
const HOSTS = words("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span");
const askForShadow = briefly((element: Element) => platform.shadowRoot(element));

/** The host of the activity layer. It has no children, so to the engine, which stays out of its root, it is empty. */
export const LAYER_TAG = "omw-activity";
/** Put before `icon` in the rel of a page's own icons while the layer's shows. That one has the host's name as its class. */
export const PARKED_REL = "omw-parked-";

/** Begins the attributes that stand for :hover and :focus where the browser does not set those. */
export const STATE_MARK = "data-omw-";

export function isOfLayer(node: Node | undefined): boolean {
  const { localName, className } = (node ?? {}) as Partial<Element>;
  return localName === LAYER_TAG || (localName === "link" && className === LAYER_TAG);
}

/** A page's HTML as it would be with no layer. */
export function withoutLayer(html: string): string {
  return html.replace(
    new RegExp(
      `<${LAYER_TAG} [^>]*></${LAYER_TAG}>|<link class="${LAYER_TAG}"[^>]*>|${PARKED_REL}| ${STATE_MARK}[a-z-]+=""`,
      "g",
    ),
    "",
  );
}

export function shadowOf(element: Element): ShadowRoot | null {
  const tag = tagOf(element);
  if (tag === LAYER_TAG) return null;
  return HOSTS.has(tag) || tag.includes("-") ? askForShadow(element) : null;
}

const { ELEMENT_NODE, TEXT_NODE } = Node;

export function isElement(node: Node): node is Element {
  return nodeTypeOf(node) === ELEMENT_NODE;
}

export function isText(node: Node): node is Text {
  return nodeTypeOf(node) === TEXT_NODE;
}

/** The element that an event was sent to. A script can also send one to the document or the window. */
export function elementOf(event: Event): Element | undefined {
  const [target] = event.composedPath() as Partial<Node>[];
  return target?.nodeType === ELEMENT_NODE ? (target as Element) : undefined;
}

/** Narrows by tag name, which unlike `instanceof` also holds for nodes adopted from another frame. */
export function is<Tag extends keyof HTMLElementTagNameMap>(
  node: Node | null | undefined,
  tag: Tag,
): node is HTMLElementTagNameMap[Tag] {
  return node !== null && node !== undefined && isElement(node) && tagOf(node) === tag;
}

/** Editors that take text through the EditContext API have no editable DOM. */
export function hasEditContext(element: Element): boolean {
  return Boolean((element as { editContext?: object | null }).editContext);
}

/** A document that a script has just wiped has none. */
export function rootElement(): Element | null {
  return document.documentElement;
}

export function isSvg(element: Element): boolean {
  return namespaceOf(element) === "http://www.w3.org/2000/svg";
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  return tagOf(element) === "iframe" || tagOf(element) === "frame";
}

/** An array, since a NodeList is several times slower to go through. */
export function childrenOf(element: Element): Node[] {
  const children = is(element, "slot") ? element.assignedNodes() : [];
  if (children.length) return children;
  for (let child = firstChildOf(shadowOf(element) ?? element); child; child = nextSiblingOf(child))
    children.push(child);
  return children;
}

export function parentOf(node: Node): Element | null {
  const parent = parentNodeOf(node);
  if (!parent) return null;
  if (!isElement(parent)) return (parent as Partial<ShadowRoot>).host ?? null;
  // `assignedSlot` is null under a closed root, so the slot is looked up from the root's side.
  for (const slot of shadowOf(parent)?.querySelectorAll("slot") ?? []) {
    if (slot.name === (isElement(node) ? (attributeOf(node, "slot") ?? "") : "")) return slot;
  }
  return parent;
}

/** The element and its ancestors, nearest first. */
export function* lineage(element: Element | null): Generator<Element, undefined> {
  for (let at = element; at; at = parentOf(at)) yield at;
}

export function within(element: Element | null, ancestor: Element): boolean {
  return ancestor.contains(element) || lineage(element).some((at) => at === ancestor);
}

/** Every element below the root, in document order, shadow trees included. */
export function* descendants(root: Document | Element | ShadowRoot): Generator<Element, undefined> {
  const own = isElement(root) && shadowOf(root);
  if (own) yield* descendants(own);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const element = walker.currentNode as Element;
    yield element;
    const shadow = shadowOf(element);
    if (shadow) yield* descendants(shadow);
  }
}

/** Costs no more than `limit` steps, however large the element is. */
export function holdsAtMost(element: Element, limit: number): boolean {
  return descendants(element).drop(limit).next().done === true;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    const inner = hit && shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || (hit && within(hit, inner))) return hit;
    hit = inner;
  }
}

/** The elements that an IDREF list attribute names. */
export function referenced(element: Element, attribute: string): Element[] {
  const ids = attributeOf(element, attribute)?.match(/\S+/g);
  if (!ids) return [];
  const root = element.getRootNode() as Partial<Document>;
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

export function inOrder<Kind extends Element>(elements: Kind[]): Kind[] {
  return elements.toSorted((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}
