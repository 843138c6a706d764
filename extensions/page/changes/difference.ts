// Compares lines with what the session saw, and words the result.
import { type Line, spell } from "../outline/line.ts";

let linesSeen = 0;

/** A line as the session last saw it. */
export class Seen {
  /** Sorts the lines of one walk into page order. */
  readonly order = linesSeen++;
  private spelled: string | undefined;

  constructor(
    readonly line: Line,
    public ref?: string,
  ) {}

  /** Most lines of a long page are never compared, so this is worked out on first use. */
  get text(): string {
    this.spelled ??= spell(this.line);
    return this.spelled;
  }
}

export interface Change {
  readonly mark: "+" | "-" | "~";
  readonly seen: Seen;
}

/** Compares one element's lines. Those that stayed the same keep their refs. */
export function compare(before: readonly Seen[], after: readonly Seen[], refHolds: (old: Seen) => boolean): Change[] {
  const unmatched = Map.groupBy(before, (old) => old.text);
  const different = after.filter((fresh) => {
    const same = unmatched.get(fresh.text);
    if (!same?.[0] || !refHolds(same[0])) return true;
    fresh.ref = same.shift()?.ref;
    return false;
  });
  const left = [...unmatched.values()].flat();
  const changes = different.map((seen): Change => {
    const replaced = left.findIndex((old) => old.line.role === seen.line.role);
    if (replaced < 0) return { mark: "+", seen };
    left.splice(replaced, 1);
    return { mark: "~", seen };
  });
  return [...changes, ...left.map((seen): Change => ({ mark: "-", seen }))];
}

/** Drops lines that a page only drew again, and puts what went after what came. */
export function netOf(changes: readonly Change[]): Change[] {
  const gone = changes.filter(({ mark }) => mark === "-");
  const redrawable = Map.groupBy(
    gone.filter(({ seen }) => !seen.line.actionable),
    ({ seen }) => seen.text,
  );
  const redrawn = new Set<Change>();
  const came = changes.filter(({ mark, seen }) => {
    // The head of a row stays, since it says which row the new controls under it belong to.
    const twin = mark === "+" && seen.line.group !== seen.line.owner && redrawable.get(seen.text)?.pop();
    if (twin) redrawn.add(twin);
    return mark !== "-" && !twin;
  });
  return [...came, ...gone.filter((change) => !redrawn.has(change))];
}
