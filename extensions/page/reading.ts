// The part of the engine that reads the document out: as a snapshot, as prose, as matches or as lists.

import { searchPattern } from "../shared/page-text.ts";
import type { ChangeTracker } from "./changes/change-tracker.ts";
import type { Messages } from "./changes/messages.ts";
import type { LastPage } from "./changes/surroundings.ts";
import { platform } from "./dom/platform.ts";
import type { Refs } from "./outline/refs.ts";
import { briefOf } from "./read/brief.ts";
import { Cursors, type Output, type Piece } from "./read/cursor.ts";
import { type Inventory, takeInventory } from "./read/inventory.ts";
import * as picture from "./read/picture.ts";
import { pageProse } from "./read/prose.ts";
import { matchesOf } from "./read/search.ts";
import { type SnapshotForm, snapshotOf } from "./read/snapshot.ts";
import { csvOf, tableIn } from "./read/table-data.ts";
import type { WholePage } from "./read/whole-page.ts";
import { noteSecrets } from "./semantics/secrets.ts";
import type { Target } from "./target.ts";

export type Reading =
  | ({ kind: "snapshot" } & SnapshotForm)
  | { kind: "prose"; markdown: boolean }
  | { kind: "brief"; last: LastPage }
  | { kind: "csv" }
  | { kind: "search"; query: string; regex: boolean };

export class Reads {
  private readonly cursors = new Cursors();

  constructor(
    private readonly target: Target,
    private readonly tracker: ChangeTracker,
    private readonly messages: Messages,
    private readonly refs: Refs,
    private readonly wholePage: WholePage,
  ) {}

  /** Opens a cursor on the document, or on the held element, and returns its first piece. */
  begin(reading: Reading, scoped: boolean, depth: number, size: number): Piece & { cursor: number } {
    platform.catchUp();
    noteSecrets();
    const scope = scoped ? this.target.element : undefined;
    const cursor = this.cursors.add(this.outputOf(reading, scope, depth));
    return { cursor, ...this.cursors.pull(cursor, size) };
  }

  private outputOf(reading: Reading, scope: Element | undefined, depth: number): Output {
    switch (reading.kind) {
      case "brief":
        this.messages.takeUntold();
        // A frame's content is given as it is.
        return depth
          ? snapshotOf(scope, {}, depth, this.tracker, this.refs)
          : briefOf(reading.last, this.tracker, this.refs);
      case "snapshot":
        if (!scope && !reading.interactive) this.messages.takeUntold();
        return snapshotOf(scope, reading, depth, this.tracker, this.refs);
      case "prose":
        return pageProse(scope, reading.markdown);
      case "csv":
        return csvOf(tableIn(scope));
      case "search":
        return matchesOf(searchPattern(reading.query, reading.regex), this.tracker, this.refs);
    }
  }

  next(cursor: number, size: number): Piece {
    return this.cursors.pull(cursor, size);
  }

  inventory(): Inventory {
    noteSecrets();
    return takeInventory(this.tracker, this.refs);
  }

  labels(wholePage: boolean): ReturnType<typeof picture.labelsFor> {
    return picture.labelsFor(wholePage, this.tracker, this.refs, (element, box) =>
      this.wholePage.unrolled(element, box),
    );
  }
}
