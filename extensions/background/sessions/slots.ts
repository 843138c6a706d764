// The browser's limited number of task tabs, handed out in order of asking.
import { Failure } from "../../shared/failure.ts";
import type { Session } from "../tab/session.ts";

const SESSION_TABS = 32;
export const BROWSER_TABS = 128;

export function sessionIsFull(session: Session): Failure | undefined {
  if (session.tabs.size < SESSION_TABS) return undefined;
  return new Failure("busy", `a session holds at most ${SESSION_TABS} tabs`, "close a tab first");
}

export class Slots {
  private taken = 0;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly limit: number) {}

  /** Takes a slot if one is free. None is while anyone waits. */
  tryTake(): boolean {
    if (this.taken >= this.limit) return false;
    this.taken++;
    return true;
  }

  /** Counts a tab that exists already. */
  occupy(): void {
    this.taken++;
  }

  /** Waits in line for a slot, until the signal aborts. */
  async take(giveUp: AbortSignal): Promise<void> {
    giveUp.throwIfAborted();
    if (this.tryTake()) return;
    await new Promise<void>((resolve, reject) => {
      this.waiting.add(resolve);
      giveUp.addEventListener("abort", () => this.waiting.delete(resolve) && reject(giveUp.reason));
    });
  }

  /** The slot passes straight to the first in line, so that no newcomer can get between. */
  free(): void {
    const [first] = this.waiting;
    if (first && this.taken <= this.limit && this.waiting.delete(first)) first();
    else this.taken--;
  }
}

export const slots = new Slots(BROWSER_TABS);
