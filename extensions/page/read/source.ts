// Documents that are a file's text, around which each browser builds a viewer of its own.

import { oneLine } from "../../shared/text.ts";
import { isElement, isSvg, rootElement } from "../dom/tree.ts";

const TEXT_TYPES = /^text\/(?!html|xml)|[/+](json|javascript)$/;

/** The file's lines, if this document shows one as text or as XML with no style. */
export function sourceLines(): Iterable<string> | undefined {
  const { contentType } = document;
  if (TEXT_TYPES.test(contentType))
    return (document.querySelector("body > pre")?.textContent ?? "").replace(/\r?\n$/, "").split(/\r\n?|\n/);
  if (!/[/+]xml$/.test(contentType)) return undefined;
  // Chrome moves the source into a hidden part of its viewer.
  const root = document.getElementById("webkit-xml-viewer-source-xml")?.firstElementChild ?? rootElement();
  const isDrawn =
    !root || root instanceof HTMLElement || isSvg(root) || (root === rootElement() && document.styleSheets.length > 0);
  return isDrawn ? undefined : xmlLines(root, "");
}

function escaped(text: string): string {
  return oneLine(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function* xmlLines(element: Element, indent: string): Generator<string, undefined> {
  const attributes = [...element.attributes].map(
    ({ name, value }) => ` ${name}="${escaped(value).replaceAll('"', "&quot;")}"`,
  );
  const [open, close] = [`<${element.tagName}${attributes.join("")}>`, `</${element.tagName}>`];
  if (!element.firstElementChild) return yield indent + open + escaped(element.textContent) + close;
  yield indent + open;
  for (const child of element.childNodes) {
    if (isElement(child)) yield* xmlLines(child, `${indent}  `);
    else if (child instanceof Text && child.data.trim()) yield `${indent}  ${escaped(child.data)}`;
  }
  yield indent + close;
}
