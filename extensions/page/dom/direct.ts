// The DOM reads that a walk makes for every element, taken from the prototypes once. In Firefox, an extension's lookup
// of a property or a global costs ten times the call itself. A form's controls also hide its properties of their name.

function reader<Kind extends object, Name extends keyof Kind>(prototype: Kind, name: Name): (of: Kind) => Kind[Name] {
  const read = Object.getOwnPropertyDescriptor(prototype, name)?.get as (this: Kind) => Kind[Name];
  return (of) => read.call(of);
}

export const nodeTypeOf = reader(Node.prototype, "nodeType");
export const parentNodeOf = reader(Node.prototype, "parentNode");
export const firstChildOf = reader(Node.prototype, "firstChild");
export const nextSiblingOf = reader(Node.prototype, "nextSibling");
export const dataOf = reader(CharacterData.prototype, "data");
export const tagOf = reader(Element.prototype, "localName");
export const namespaceOf = reader(Element.prototype, "namespaceURI");

export const styleOf = getComputedStyle.bind(window);

const own = Element.prototype;
const { getAttribute, getAttributeNames, hasAttribute: has, hasAttributes: hasAny, matches, closest: nearest } = own;

export function attributeOf(element: Element, name: string): string | null {
  return getAttribute.call(element, name);
}

export function attributeNamesOf(element: Element): string[] {
  return getAttributeNames.call(element);
}

export function hasAttribute(element: Element, name: string): boolean {
  return has.call(element, name);
}

export function hasAttributes(element: Element): boolean {
  return hasAny.call(element);
}

export function matchesCss(element: Element, css: string): boolean {
  return matches.call(element, css);
}

export function closest(element: Element, css: string): Element | null {
  return nearest.call(element, css);
}
