// What is the person's alone stays out of pictures: their secrets, the sites that they have not granted, and the layer.

import { ignoreUnreachable } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { atMost } from "../../shared/time.ts";
import { type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import { addressOf } from "../tab/frame-tree.ts";
import type { Tab } from "../tab/tab.ts";
import { withoutLayer } from "./activity.ts";

/** A frame that is busy for longer is taken as it is. */
const FRAME_MS = 500;

export async function asAgentMaySee<T>(tab: Tab, capture: () => Promise<T>): Promise<T> {
  const { frames, session, location } = tab;
  const listed = await frames.list();
  const seen = listed.filter(({ frameId }) => session.access.maySee(addressOf(frameId, listed)));
  const covered: Frame[] = [];
  const coverIn = async (id: number): Promise<void> => {
    const frame = await frames.get(id);
    const isInside = ({ parentFrameId }: { parentFrameId: number }): boolean => parentFrameId === id;
    const seatOf = async (child: number): Promise<number | undefined> =>
      (await frames.seatOf(await frames.get(child)))?.token;
    const shown = listed.filter(isInside).some((child) => !seen.includes(child))
      ? await Promise.all(
          seen.filter(isInside).map(({ frameId }) => atMost(FRAME_MS, seatOf(frameId).catch(ignoreUnreachable))),
        )
      : undefined;
    covered.push(frame);
    await frame.page.document.cover(shown?.filter((token) => token !== undefined));
  };
  // A frame that holds one of a site that is not granted is waited for, however busy.
  const isNeeded = (id: number): boolean =>
    id === MAIN_FRAME || listed.some((child) => child.parentFrameId === id && !seen.includes(child));
  try {
    await Promise.all(
      seen.map(({ frameId }) =>
        isNeeded(frameId)
          ? coverIn(frameId).catch(ignoreUnreachable)
          : atMost(FRAME_MS, coverIn(frameId).catch(ignoreUnreachable)),
      ),
    );
    const picture = await withoutLayer(tab, capture);
    session.access.require(location.url);
    return picture;
  } finally {
    for (const frame of covered) frame.page.document.uncover().catch(logFault);
  }
}
