// The page's part in a picture of all of it: finding what scrolls, scrolling through that, and putting it back.

import { type Gap, missing } from "../../shared/gaps.ts";
import { type Box, overlap, sizeOf } from "../../shared/geometry.ts";
import { queryPiercing } from "../dom/css.ts";
import { platform } from "../dom/platform.ts";
import { elementAt, isFrame, lineage, within } from "../dom/tree.ts";
import { viewportArea } from "../dom/visibility.ts";
import { scrolls } from "../input/scroll.ts";
import { drawnText } from "../semantics/editor-text.ts";
import { editorSurfaces } from "../semantics/editors.ts";
import { sampledHits } from "../semantics/modal.ts";
import { roleOf } from "../semantics/roles.ts";
import { lacksItems, PARTLY_DRAWN } from "../semantics/virtual.ts";

/** A pane is the page's main one if it takes this share of the window, and worth a note from the lesser share. */
const SHARE = { main: 0.3, noted: 0.12 };

export interface Scrolling {
  /** The main pane's box on screen. Absent if it is the document that scrolls. */
  pane?: Box;
  top: number;
  /** The furthest that it can scroll, and how much shows at a time. */
  range: number;
  screen: number;
  /** How much of the pane's top is under something that sticks there. */
  covered: number;
}

export class WholePage {
  private held: { pane: Element; top: number; lazy: Element[] } | undefined;

  /** Finds what scrolls, and has lazy pictures and frames load. Returns what a picture would still lack. */
  begin(): { gaps: Gap[] } {
    const page = document.scrollingElement;
    if (!page) return { gaps: [] };
    const screen = viewportArea();
    const shareOf = (element: Element): number =>
      sizeOf(overlap(element.getBoundingClientRect(), screen)) / sizeOf(screen);
    const large = [...new Set(sampledHits().flatMap((hit) => lineage(hit).toArray()))].filter(
      (at) => at !== page && shareOf(at) >= SHARE.noted,
    );
    const panes = large.filter((at) => scrolls(at, true)).sort((a, b) => shareOf(b) - shareOf(a));
    const [largest] = panes;
    const pane =
      largest && shareOf(largest) >= SHARE.main && rangeOf(largest) > (scrolls(page, true) ? rangeOf(page) : 0)
        ? largest
        : page;
    const lazy = queryPiercing(':is(img, iframe)[loading="lazy" i]');
    for (const each of lazy) each.setAttribute("loading", "eager");
    this.held = { pane, top: pane.scrollTop, lazy };
    const hidesMore = (at: Element): boolean =>
      (at !== pane && scrolls(at, true) && rangeOf(at) > 40) ||
      (scrolls(at, false) && at.scrollWidth > at.clientWidth + 40);
    const gaps = [
      (large.some(hidesMore) || (pane !== page && rangeOf(page) > 40 && scrolls(page, true))) &&
        missing("a pane scrolls more than the picture shows; scroll it, and take another"),
      large.some((at) => isFrame(at) && shareOf(at) >= SHARE.main) &&
        missing("a frame shows only the part that is in view; scroll it, and take another"),
      pane === page &&
        large.some((at) => lacksItems(at, roleOf(at)) || (editorSurfaces().has(at) && !drawnText(at).isWhole)) &&
        PARTLY_DRAWN,
    ];
    return { gaps: gaps.filter((gap) => gap !== false) };
  }

  scrollTo(top: number): Scrolling {
    const pane = this.held?.pane;
    if (!pane) return { top: 0, range: 0, screen: innerHeight, covered: 0 };
    pane.scrollTo({ top, behavior: "instant" });
    return this.scrolling();
  }

  /**
   * Resolves once the page's observers have heard what is now in view. The wait for a frame does not say so, since on a
   * busy machine it ends by its timer. A new observer is called with them, whatever it sees.
   */
  async observed(): Promise<void> {
    if (!this.held) return;
    let wasCalled = false;
    const observer = new IntersectionObserver(() => {
      wasCalled = true;
    });
    observer.observe(this.held.pane);
    while (!wasCalled && this.held) await platform.nextFrame();
    observer.disconnect();
  }

  scrolling(): Scrolling {
    const pane = this.held?.pane ?? document.documentElement;
    const state = { top: Math.round(pane.scrollTop), range: rangeOf(pane) };
    if (pane === document.scrollingElement) return { ...state, screen: innerHeight, covered: 0 };
    const { x, y, width } = pane.getBoundingClientRect();
    const top = Math.max(0, Math.ceil(y + pane.clientTop));
    const box = {
      x,
      y: top,
      width,
      height: Math.floor(Math.min(y + pane.clientTop + pane.clientHeight, innerHeight) - top),
    };
    return { ...state, pane: box, screen: box.height, covered: stuckHeight(pane, box) };
  }

  /** Where a box will be in the picture, once the pane is drawn at its full height. */
  unrolled(element: Element, box: Box): Box {
    const { pane, top, range } = this.held ? this.scrolling() : { pane: undefined, top: 0, range: 0 };
    if (!pane || !this.held) return box;
    return { ...box, y: box.y + (within(element, this.held.pane) ? top : box.y >= pane.y + pane.height ? range : 0) };
  }

  end(): void {
    if (!this.held) return;
    this.scrollTo(this.held.top);
    for (const each of this.held.lazy) each.setAttribute("loading", "lazy");
    this.held = undefined;
  }
}

function rangeOf(pane: Element): number {
  return pane.scrollHeight - pane.clientHeight;
}

function stuckHeight(pane: Element, { x, y, width, height }: Box): number {
  const isStuck = (at: Element): boolean =>
    at !== pane && within(at, pane) && /sticky|fixed/.test(getComputedStyle(at).position);
  let covered = 0;
  // One such bar may stick below another.
  for (let bars = 0; bars < 3; bars++) {
    const stuck = [0.2, 0.5, 0.8].flatMap(
      (across) => lineage(elementAt(x + width * across, y + covered + 2)).find(isStuck) ?? [],
    );
    const bottoms = stuck.map((bar) => bar.getBoundingClientRect().bottom - y).filter((bottom) => bottom < height / 2);
    covered = Math.ceil(Math.max(covered, ...bottoms));
  }
  return covered;
}
