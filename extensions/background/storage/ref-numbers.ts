// One session's ref numbers. Documents give them out, from ranges leased here, so no two nodes ever share one.

import type { Lease } from "../../page/outline/refs.ts";
import { logFault } from "../../shared/faults.ts";
import { keptUnlessFailed } from "../../shared/kept.ts";
import { load, save } from "./store.ts";

/** How far ahead of the numbers in use the stored mark is kept, to spare most calls a write. */
const HEADROOM = 500;

export class RefNumbers {
  private next = 1;
  /** Numbering resumes here after a restart of the background or the browser. */
  private mark = 1;
  private readonly key: string;
  private readonly loaded = keptUnlessFailed(async () => {
    this.next = (await load<number>(this.key)) ?? 1;
    this.mark = this.next;
  });

  constructor(session: string) {
    this.key = `refs:${session}`;
  }

  async lease(count: number): Promise<Lease> {
    await this.loaded();
    const lease = { next: this.next, end: this.next + count };
    this.next = lease.end;
    return lease;
  }

  /** Takes back the unused end of a lease. One that is never settled is skipped whole. */
  async settle(lease: Lease, firstUnused: number): Promise<void> {
    if (this.next === lease.end) this.next = firstUnused;
    if (firstUnused <= this.mark) return;
    this.mark = firstUnused + HEADROOM;
    // With a full disk the numbers are still right until a restart, and the next call tries again.
    await save(this.key, this.mark).catch((error) => {
      logFault(error, "saving ref numbers");
      this.mark = 1;
    });
  }

  async forget(): Promise<void> {
    await this.loaded().catch(logFault);
    // A call that is still under way must not store it again.
    this.mark = Number.POSITIVE_INFINITY;
    await save(this.key, undefined).catch(logFault);
  }
}
