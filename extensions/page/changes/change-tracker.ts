// Notes what the page shows before an action, and tells what differs after it.

import { frameToken } from "../dom/frames.ts";
import { holdsAtMost, is, rootElement, within } from "../dom/tree.ts";
import type { Line } from "../outline/line.ts";
import { Outline, type OutlineOptions } from "../outline/outline.ts";
import type { Refs } from "../outline/refs.ts";
import { openModal, partsInFront } from "../semantics/modal.ts";
import { watchReveals } from "../semantics/secrets.ts";
import { viewOf } from "../semantics/view.ts";
import { type Difference, difference, followIfUnchanged, type Seen, seenOf } from "./difference.ts";
import { isInMessage, type Messages } from "./messages.ts";
import type { Mutations, Touched } from "./mutations.ts";
import { inferred, listLimiter, neighbourhoodOf, regionsAfter, regionsInView } from "./regions.ts";
import { report } from "./report.ts";
import { type LastPage, lastPageOf, surroundingsOf } from "./surroundings.ts";

/** Up to this size a page is compared whole. Of a larger one, only what is in view and what was touched. */
export const WHOLE = { elements: 12_000, lines: 1500 };
const REGION_LINES = 400;

/** What the page showed at one moment. */
interface Chart {
  readonly lines: Seen[];
  /** Absent if it is of the whole page. */
  readonly regions?: Element[];
  readonly lastMutation: number;
  /** Form controls change without a mutation. */
  readonly fields: string;
  readonly hadModal: boolean;
}

export interface Changes {
  lines: string[];
  /** The tokens of the frames that have appeared. */
  frames: number[];
  /** Set in place of the lines if so much is new that it is another page. */
  replaced?: LastPage;
}

export interface Asking {
  room: number;
  /** Whether the address has changed. */
  hasMoved?: boolean;
  /** A control whose value the reply gives in any case. */
  readBack?: Element;
}

export class ChangeTracker {
  private chart: Chart | undefined;
  /** The lines that a modal dialog has been covering. They are not new when it closes. */
  private covered: Seen[] = [];
  private neighbourhood: Element | undefined;
  private hasManyLines = false;

  constructor(
    private readonly refs: Refs,
    private readonly mutations: Mutations,
    private readonly messages: Messages,
  ) {}

  outline(root: Element, options: OutlineOptions = {}): Generator<Line, undefined> {
    const onShadowRoot = (shadow: ShadowRoot): void => {
      this.mutations.watch(shadow);
      watchReveals(shadow);
    };
    return new Outline({ onShadowRoot, ...options }).of(root);
  }

  /** Passes on the lines of a look at the whole page, and spares the next action that walk. */
  *noting(lines: Iterable<Line>): Generator<Line, undefined> {
    const { lastMutation } = this.mutations;
    const all: Line[] = [];
    for (const line of lines) {
      if (all.length <= WHOLE.lines) all.push(line);
      yield line;
    }
    if (all.length > WHOLE.lines || lastMutation !== this.mutations.lastMutation) return;
    this.mutations.take();
    this.replaceChart(this.charted(seenOf(all)));
  }

  /** Call before an action. */
  prepare(target: Element): void {
    this.neighbourhood = neighbourhoodOf(target);
    this.mutations.take();
    if (this.isCurrent()) return;
    const whole = this.wholeChart();
    this.followRedrawn(() => whole);
    this.replaceChart(whole ?? this.chartOf(regionsInView(this.neighbourhood)));
  }

  /** Lets refs go on to the controls that the page has drawn again since it was last looked at whole. */
  followRedrawn(look = (): Chart | undefined => this.wholeChart()): void {
    const { chart } = this;
    if (!chart || chart.regions || chart.lines.every(({ line }) => !line.actionable || line.owner.isConnected)) return;
    followIfUnchanged(chart.lines, look()?.lines ?? [], this.refs);
  }

  /** The lines of the elements that have come to show since `prepare`. */
  appeared(): Line[] {
    const { chart } = this;
    const known = new Set(chart?.lines.map(({ line }) => line.owner));
    const lines = chart ? this.chartAfter(chart, this.mutations.peek()).lines : [];
    return lines.map(({ line }) => line).filter(({ owner }) => !known.has(owner));
  }

  framesShown(): Element[] {
    return this.chart?.lines.flatMap(({ line }) => (line.role === "iframe" ? line.owner : [])) ?? [];
  }

  lastPage(): LastPage {
    return lastPageOf(
      [...this.covered, ...(this.chart?.lines ?? [])].map(({ line }) => line),
      this.refs,
    );
  }

  /** What has changed since the last action began or ended. Nothing if there was none. */
  changes({ room, hasMoved, readBack }: Asking): Changes | undefined {
    const { chart: before, covered, refs } = this;
    const untold = this.messages.takeUntold();
    if (!before) return undefined;
    const touched = this.mutations.take();
    const after = this.isCurrent() && this.looksTheSame(before) ? before : this.chartAfter(before, touched);
    const found = this.compare(before, after, touched);
    for (const [seen, { was }] of readBack ? found.came : []) {
      const { owner } = seen.line;
      const isAnnouncement = isInMessage(owner) && viewOf(owner).forReaders && !owner.closest('[role="alert"]');
      if (isAnnouncement || (was && readBack && within(owner, readBack) && isEcho(was, seen))) found.came.delete(seen);
    }
    const isUncovered = before.hadModal && !after.hadModal && !covered.length;
    if ((hasMoved || isUncovered) && isMostlyNew(found, after.lines))
      return {
        lines: [],
        frames: [],
        replaced: lastPageOf(
          before.lines.map(({ line }) => line),
          refs,
        ),
      };
    const isReported = (element: Element): boolean => found.came.keys().some(({ line }) => within(line.owner, element));
    const earlier = untold.filter(({ element }) => !isReported(element)).map(({ line }) => line);
    const frames = [...found.came]
      .filter(([{ line }, { was }]) => line.role === "iframe" && !was)
      .map(([{ line }]) => frameToken(line.owner));
    return { frames, lines: [...earlier, ...report(found, after.lines, refs, room - earlier.join("\n").length)] };
  }

  private compare(before: Chart, after: Chart, touched: Touched): Difference {
    const wasCovered = new Set(this.covered);
    const found = difference(
      after === before ? [] : [...this.covered, ...before.lines],
      after === before ? [] : after.lines,
      this.refs,
    );
    if (after !== before) this.covered = after.hadModal ? behindModal(found.gone) : [];
    this.chart = after;
    const isCovered = new Set(this.covered);
    const gone = found.gone.filter((old) => !isCovered.has(old) && !(after.hadModal && wasCovered.has(old)));
    // The covered lines come first only because they were put there.
    const whole = { ...found, gone, moved: wasCovered.size ? new Set<Seen>() : found.moved };
    return before.regions || after.regions ? inferred(whole, before.regions, after.regions, touched) : whole;
  }

  private isCurrent(): boolean {
    const { chart } = this;
    return (
      chart?.lastMutation === this.mutations.lastMutation && !chart.regions && chart.fields === fieldsOf(chart.lines)
    );
  }

  /** With no mutation, only CSS can have changed anything, and it does that near the pointer and the focus. */
  private looksTheSame({ lines }: Chart): boolean {
    const { neighbourhood: near } = this;
    if (!near?.isConnected) return true;
    const texts = (some: Seen[]): string => some.map(({ text }) => text).join("\n");
    return texts(seenOf(this.outline(near))) === texts(lines.filter(({ line }) => within(line.owner, near)));
  }

  private chartAfter({ regions }: Chart, touched: Touched): Chart {
    const whole = regions ? undefined : this.wholeChart();
    return whole ?? this.chartOf(regionsAfter(regions ?? regionsInView(this.neighbourhood), touched), touched);
  }

  private wholeChart(): Chart | undefined {
    const root = rootElement();
    if (root && !openModal() && (this.hasManyLines || !holdsAtMost(root, WHOLE.elements))) return undefined;
    const lines = partsInFront()
      .values()
      .flatMap((part) => this.outline(part))
      .take(WHOLE.lines + 1)
      .toArray();
    // A page that is long only while a list is open is tried whole again.
    this.hasManyLines = lines.length > WHOLE.lines && !this.chart;
    return lines.length > WHOLE.lines ? undefined : this.charted(seenOf(lines));
  }

  private chartOf(regions: Element[], touched?: Touched): Chart {
    const lines = regions.flatMap((region) =>
      this.outline(region, { admits: listLimiter(touched) })
        .take(REGION_LINES)
        .toArray(),
    );
    return { ...this.charted(seenOf(lines)), regions };
  }

  private charted(lines: Seen[]): Chart {
    return {
      lines,
      lastMutation: this.mutations.lastMutation,
      fields: fieldsOf(lines),
      hadModal: openModal() !== undefined,
    };
  }

  private replaceChart(chart: Chart): void {
    const earlier = this.chart?.hadModal ? this.covered : (this.chart?.lines ?? []);
    this.covered = chart.hadModal ? behindModal(earlier) : [];
    this.chart = chart;
  }
}

function behindModal(lines: readonly Seen[]): Seen[] {
  const front = partsInFront();
  return lines.filter(
    ({ line: { owner } }) =>
      owner.checkVisibility({ visibilityProperty: true }) && !front.some((part) => within(owner, part)),
  );
}

function fieldsOf(lines: readonly Seen[]): string {
  const stateOf = ({ line: { owner, actionable } }: Seen): string => {
    if (!actionable) return "";
    if (is(owner, "input")) return `${owner.checked} ${owner.indeterminate} ${owner.value}`;
    if (is(owner, "option")) return String(owner.selected);
    return is(owner, "textarea") || is(owner, "select") ? owner.value : "";
  };
  return lines.map(stateOf).join("\n");
}

/** Whether a line differs only in its value. */
function isEcho(was: Seen, now: Seen): boolean {
  const rest = ({ text }: Seen): string =>
    text.replace(/ (value|placeholder|shows)=("(\\.|[^"\\])*"|•••)| partial\b/g, "");
  return was.line.owner === now.line.owner && rest(was) === rest(now);
}

function isMostlyNew({ came }: Difference, after: readonly Seen[]): boolean {
  const around = surroundingsOf(after.map(({ line }) => line));
  const content = after.filter(({ line }) => !around.has(line));
  const fresh = content.filter((seen) => came.has(seen)).length;
  return fresh >= 2 && fresh >= content.length / 2;
}
