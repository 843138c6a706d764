// The text that a code editor or a terminal has drawn.
import type { Area } from "../../shared/geometry.ts";
import { descendants } from "../dom/tree.ts";
import { viewOf } from "./view.ts";

interface Piece extends Area {
  text: string;
}

/** The text that the editor has drawn, by line and from top to bottom. It reuses its elements, so their order means nothing. */
function drawnLines(surface: Element): Piece[][] {
  const pieces: Piece[] = [];
  const walker = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    range.selectNodeContents(walker.currentNode);
    const { top, left, right, bottom } = range.getBoundingClientRect();
    const shows =
      right > left &&
      parentElement?.checkVisibility({ visibilityProperty: true }) &&
      !viewOf(parentElement).faded &&
      !viewOf(parentElement).forReaders;
    if (shows) pieces.push({ top, left, right, bottom, text: nodeValue ?? "" });
  }
  const lines: Piece[][] = [];
  for (const piece of pieces.sort((a, b) => a.top - b.top)) {
    const [first] = lines.at(-1) ?? [];
    if (first && piece.top < (first.top + first.bottom) / 2) lines.at(-1)?.push(piece);
    else lines.push([piece]);
  }
  return lines.map((line) => line.sort((a, b) => a.left - b.left));
}

/** The numbers in the margin: they count up, and stand to the left of all the text. */
function lineNumbers(lines: Piece[][]): Piece[] {
  const numbers = lines.flatMap(([first]) => (first && /^\s*\d+$/.test(first.text) ? first : []));
  const text = lines.flat().filter((piece) => !numbers.includes(piece));
  const edge = Math.min(...text.map(({ left }) => left));
  const countsUp = numbers.every((piece, at) => at === 0 || Number(piece.text) > Number(numbers[at - 1]?.text));
  return countsUp && numbers.every(({ right }) => right <= edge + 1) ? numbers : [];
}

/** What an editor shows. It is the whole text only if it starts at the first line, and leaves room below the last. */
export function drawnText(surface: Element): { text: string; isWhole: boolean } {
  const lines = drawnLines(surface);
  const numbers = lineNumbers(lines);
  const join = (line: Piece[]): string =>
    line
      .filter((piece) => !numbers.includes(piece))
      .map(({ left, text }, at, pieces) => (left > (pieces[at - 1]?.right ?? left) + 2 ? " " : "") + text)
      .join("");
  const text = lines.map(join).join("\n").replaceAll("\u00a0", " ");
  const last = lines.at(-1)?.[0];
  const hasRoom = !last || last.bottom + (last.bottom - last.top) <= surface.getBoundingClientRect().bottom;
  const isScrolled = numbers.length
    ? numbers.some((piece, at) => Number(piece.text) !== at + 1) || numbers.length !== lines.length
    : descendants(surface).some((inner) => inner.scrollTop > 0 || (inner as HTMLElement).offsetTop < -8);
  return { text, isWhole: hasRoom && !isScrolled };
}
