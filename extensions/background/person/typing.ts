// Input waits while the person is typing in its tab, since it would take the focus from their field.

import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { atMost, type Deadline, sleep } from "../../shared/time.ts";
import type { Tab } from "../tab/tab.ts";

/** Longer than a pause between two sentences. */
const QUIET_MS = 4000;
/** A frame that is this busy takes no keys either. */
const ANSWER_MS = 300;

export async function pauseInTyping(tab: Tab, patience: Deadline): Promise<void> {
  for (;;) {
    const asked = tab.frames.connected.map(({ page }) =>
      atMost(ANSWER_MS, page.person.sinceTyping().catch(ignoreUnreachable)),
    );
    const left = QUIET_MS - Math.min(...(await Promise.all(asked)).map((since) => since ?? QUIET_MS));
    if (left <= 0) return;
    if (left > patience.left)
      throw new Failure(
        "tab_busy",
        "the person is typing in this tab",
        "send it again in a while, or work in a tab of your own",
      );
    await tab.interruptible(sleep(left));
  }
}
