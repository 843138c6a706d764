import type { ScreenshotArgs } from "../../protocol.gen.ts";
import { ended, Failure } from "../../shared/failure.ts";
import type { Box } from "../../shared/geometry.ts";
import { parseSelector } from "../../shared/selector.ts";
import { atMost } from "../../shared/time.ts";
import { annotate, boxesToTop, labelsIn } from "../command/annotate.ts";
import type { Command, Handlers } from "../command/command.ts";
import { holdElement, retryOnNavigation, retryUntilReady } from "../command/targets.ts";
import { withoutLayer } from "../person/activity.ts";
import type { Shot } from "../tab/driver.ts";
import type { Tab } from "../tab/tab.ts";

const READY_MS = 2000;
/** Browsers fail or repeat content past these, so a larger picture is scaled down to them. */
const LONGEST_EDGE = 16_000;
const MOST_PIXELS = 60_000_000;

/** Pictures are taken one at a time: several at once starve each other of frames. */
let queue: Promise<unknown> = Promise.resolve();
/** A tab that is stuck does not hold up the others for longer than this. */
const TURN_MS = 10_000;

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const earlier = queue;
  const result = earlier.then(work);
  queue = earlier.then(() => atMost(TURN_MS, ended(result)));
  return result;
}

async function elementBox(command: Command, tab: Tab, selector: string, waitMs: number): Promise<Box | undefined> {
  const target = parseSelector(selector);
  return retryUntilReady(command, tab, waitMs, async () => {
    const frame = await holdElement(tab, target);
    const box = await frame.page.pointing.revealedBox();
    return box && (await boxesToTop(frame, [box]))[0];
  });
}

async function compose(args: ScreenshotArgs, tab: Tab, command: Command): Promise<Shot> {
  const { selector, fullPage = false, ready, maxEdge = LONGEST_EDGE, format, quality } = args;
  const locate = async (): Promise<Box | undefined> =>
    selector === undefined ? undefined : elementBox(command, tab, selector, args.waitMs);
  let box = await locate();
  const { page: engine } = await tab.frames.main();
  if (ready) {
    const painted = engine.document
      .loaded("domcontentloaded")
      .then(() => engine.document.contentLoaded(fullPage))
      .then(() => engine.action.tick());
    await atMost(Math.min(READY_MS, command.deadline.left / 2), painted);
    box = await locate();
  }
  const page = await engine.document.geometry();
  const { view } = page;
  const area = box
    ? {
        x: Math.max(0, Math.floor(box.x + view.x)),
        y: Math.max(0, Math.floor(box.y + view.y)),
        width: Math.ceil(box.width),
        height: Math.ceil(box.height),
      }
    : fullPage
      ? { x: 0, y: 0, width: page.width, height: page.height }
      : view;
  const longest = Math.max(area.width, area.height);
  const scale = Math.min(
    page.pixelRatio,
    Math.min(maxEdge, LONGEST_EDGE) / longest,
    Math.sqrt(MOST_PIXELS / area.width / area.height),
  );
  if (Math.min(area.width, area.height) * scale < 1) {
    throw new Failure(
      "result_too_large",
      `${area.width}×${area.height} pixels cannot be scaled into one picture`,
      "capture the viewport or an element",
    );
  }
  return { area, scale, page, format, quality };
}

export const captureActions = {
  async screenshot(args, command) {
    const tab = command.tab(args);
    await tab.interruptible(tab.driver.wake());
    const shot = await retryOnNavigation(command, tab, () => compose(args, tab, command));
    const base64 = await inTurn(() => {
      command.requireWanted();
      return withoutLayer(tab, () => tab.interruptible(tab.driver.capture.picture(shot)));
    });
    const mimeType = `image/${shot.format}`;
    const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)], { type: mimeType }));
    const { width, height } = picture;
    try {
      const labels = args.annotate ? await labelsIn(await tab.frames.main(), args.fullPage === true) : undefined;
      const annotated = labels && (await annotate(picture, labels, shot));
      command.sendFile(annotated?.base64 ?? base64);
      return {
        mimeType,
        width,
        height,
        scale: Number(shot.scale.toPrecision(4)),
        labels: annotated?.drawn.map(({ line }) => line),
      };
    } finally {
      picture.close();
    }
  },

  async save_as_pdf(args, command) {
    const tab = command.tab(args);
    await tab.interruptible(tab.driver.wake());
    await withoutLayer(tab, async () => {
      for await (const piece of tab.driver.capture.pdf?.(args) ?? []) {
        command.requireWanted();
        command.sendFile(piece);
      }
    });
    return {};
  },
} satisfies Partial<Handlers>;
