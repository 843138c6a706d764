// Compares the page's lines before an action with those after it.

import { type Line, spell } from "../outline/line.ts";
import type { Refs } from "../outline/refs.ts";

/** A line as it stood at one moment. */
export class Seen {
  private spelled: string | undefined;

  /** `record` is the first cell of the row that the line heads or is in. */
  constructor(
    readonly line: Line,
    readonly record: string,
  ) {}

  /** The lines of a page that nothing is done in are never compared, so this is worked out on first use. */
  get text(): string {
    this.spelled ??= spell(this.line);
    return this.spelled;
  }
}

/** What cannot be seen counts as absent, so that its appearing is a change. */
export function seenOf(lines: Iterable<Line>): Seen[] {
  const records = new Map<Element | undefined, string>();
  const seen: Seen[] = [];
  for (const line of lines) {
    if (line.invisible || line.role === "…" || !(line.role || line.name)) continue;
    if (line.group === line.owner && line.role) records.set(line.group, line.name.split(" | ", 1)[0] ?? "");
    seen.push(new Seen(line, records.get(line.group) ?? ""));
  }
  return seen;
}

export interface Difference {
  /** The lines that are new, and those that differ from what they were. */
  readonly came: Map<Seen, { was?: Seen }>;
  readonly gone: Seen[];
  /** Lines that stayed the same, and now stand elsewhere among the others. */
  readonly moved: Set<Seen>;
}

/** A control that the page drew again keeps its ref. */
export function difference(before: readonly Seen[], after: readonly Seen[], refs: Refs): Difference {
  const earlier = pairs(before, after);
  const came = new Map<Seen, { was?: Seen }>();
  for (const seen of after) {
    const was = earlier.get(seen);
    const { owner, actionable, ownName, name } = seen.line;
    const refHolds = !was || !actionable || refs.follow(was.line.owner, owner, ownName ?? name);
    if (was?.text !== seen.text || !refHolds) came.set(seen, { was });
  }
  const kept = new Set(earlier.values());
  return { came, gone: before.filter((old) => !kept.has(old)), moved: movedAmong(before, after, earlier) };
}

/** The same for a redraw that no reply told of, provided that the page still says all that it said. */
export function followIfUnchanged(before: readonly Seen[], after: readonly Seen[], refs: Refs): void {
  const same = [...pairs(before, after)].filter(([seen, old]) => seen.text === old.text);
  if (same.length < before.length) return;
  for (const [{ line }, old] of same)
    if (line.actionable && !old.line.owner.isConnected)
      refs.follow(old.line.owner, line.owner, line.ownName ?? line.name);
}

function pairs(before: readonly Seen[], after: readonly Seen[]): Map<Seen, Seen> {
  const ids = new Map<Element, number>();
  const id = ({ line }: Seen): number => ids.get(line.owner) ?? ids.set(line.owner, ids.size).size - 1;
  const isRedrawn = ({ line }: Seen): boolean => !line.owner.isConnected;
  const earlier = new Map<Seen, Seen>();
  const left = new Set(before);
  const pairBy = (key: (seen: Seen) => string, isEligible: (old: Seen) => boolean = () => true): void => {
    const waiting = Map.groupBy([...left].filter(isEligible).reverse(), key);
    for (const seen of waiting.size ? after : []) {
      const old = earlier.has(seen) ? undefined : waiting.get(key(seen))?.pop();
      if (old && left.delete(old)) earlier.set(seen, old);
    }
  };
  pairBy((seen) => `${id(seen)} ${seen.text}`);
  pairBy(
    (seen) => `${seen.record}\n${seen.text}`,
    (old) => isRedrawn(old) || !old.line.actionable,
  );
  pairBy((seen) => `${id(seen)} ${seen.line.role}`);
  pairBy(
    ({ line, record }) => `${record}\n${line.role} ${line.group === line.owner ? "" : line.name}`,
    (old) => isRedrawn(old) && old.line.role !== "" && (old.record || old.line.name) !== "",
  );
  return earlier;
}

/** The fewest lines that have to have moved. A redrawn line counts only if no other reads the same. */
function movedAmong(before: readonly Seen[], after: readonly Seen[], earlier: Map<Seen, Seen>): Set<Seen> {
  const places = new Map(before.map((old, place) => [old, place]));
  const twins = Map.groupBy(before, ({ text }) => text);
  const tracked = after.flatMap((seen) => {
    const old = earlier.get(seen);
    const { group, owner, role } = seen.line;
    const isCertain = old && (old.line.owner === owner || twins.get(old.text)?.length === 1);
    return isCertain && (!group || (group === owner && role !== "")) ? { seen, place: places.get(old) ?? 0 } : [];
  });
  const staying = longestAscending(tracked.map(({ place }) => place));
  return new Set(tracked.filter((_, at) => !staying.has(at)).map(({ seen }) => seen));
}

/** The indexes of a longest ascending subsequence. */
function longestAscending(values: readonly number[]): Set<number> {
  const ends: number[] = [];
  const previous = values.map((value, at) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] ?? 0] ?? 0) < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = at;
    return ends[low - 1];
  });
  const indexes = new Set<number>();
  for (let at = ends.at(-1); at !== undefined; at = previous[at]) indexes.add(at);
  return indexes;
}
