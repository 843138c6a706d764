// The part of the engine that reads the document out: as a snapshot, as prose, as matches or as lists.
import type { ChangeTracker } from "./changes/change-tracker.ts";
import { platform } from "./dom/platform.ts";
import type { Refs } from "./outline/refs.ts";
import { Cursors, type Piece } from "./read/cursor.ts";
import { type Inventory, takeInventory } from "./read/inventory.ts";
import * as picture from "./read/picture.ts";
import { proseOf } from "./read/prose.ts";
import { matchesOf, searchPattern } from "./read/search.ts";
import { type SnapshotForm, snapshotOf } from "./read/snapshot.ts";
import { noteSecrets } from "./semantics/secrets.ts";
import type { Target } from "./target.ts";

export type Reading =
  | ({ kind: "snapshot" } & SnapshotForm)
  | { kind: "prose"; markdown: boolean }
  | { kind: "search"; query: string; regex: boolean };

export class Reads {
  private readonly cursors = new Cursors();

  constructor(
    private readonly target: Target,
    private readonly tracker: ChangeTracker,
    private readonly refs: Refs,
  ) {}

  /** Opens a cursor on the document, or on the held element, and returns its first piece. */
  begin(reading: Reading, scoped: boolean, depth: number, size: number): Piece & { cursor: number } {
    platform.catchUp();
    noteSecrets();
    const scope = scoped ? this.target.element : undefined;
    const cursor = this.cursors.add(
      reading.kind === "snapshot"
        ? snapshotOf(scope, reading, depth, this.tracker, this.refs)
        : reading.kind === "prose"
          ? proseOf(scope ?? document.documentElement, reading.markdown)
          : matchesOf(searchPattern(reading.query, reading.regex), this.tracker, this.refs),
    );
    return { cursor, ...this.cursors.pull(cursor, size) };
  }

  next(cursor: number, size: number): Piece {
    return this.cursors.pull(cursor, size);
  }

  inventory(): Inventory {
    noteSecrets();
    return takeInventory(this.tracker, this.refs);
  }

  labels(wholePage: boolean): ReturnType<typeof picture.labelsFor> {
    return picture.labelsFor(wholePage, this.tracker, this.refs);
  }
}
