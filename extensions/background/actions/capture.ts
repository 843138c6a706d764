import type { Scrolling } from "../../page/read/whole-page.ts";
import type { ScreenshotArgs, ScreenshotResult } from "../../protocol.gen.ts";
import { ended, Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { Gaps, missing } from "../../shared/gaps.ts";
import type { Box } from "../../shared/geometry.ts";
import { parseSelector } from "../../shared/selector.ts";
import { answerWithin, atMost, NO_ANSWER } from "../../shared/time.ts";
import { annotate, boxesToTop, labelsIn } from "../command/annotate.ts";
import type { Command, Handlers } from "../command/command.ts";
import { holdElement, retryOnNavigation, retryUntilReady } from "../command/targets.ts";
import { extraHeight, loadByScrolling, stitch } from "../command/whole-picture.ts";
import { startFilm, stopFilm } from "../film/filming.ts";
import { asAgentMaySee } from "../person/covers.ts";
import type { Shot } from "../tab/driver.ts";
import type { Frame } from "../tab/engine-port.ts";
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

/** Gets the page ready for its picture, and works out what to take. */
async function compose(
  args: ScreenshotArgs,
  frame: Frame,
  command: Command,
  gaps: Gaps,
): Promise<{ shot: Shot; scrolling?: Scrolling }> {
  const { selector, ready, maxEdge = LONGEST_EDGE, format, quality } = args;
  const { tab, page: engine } = frame;
  const fullPage = args.fullPage === true && selector === undefined;
  const locate = async (): Promise<Box | undefined> =>
    selector === undefined ? undefined : elementBox(command, tab, selector, args.waitMs);
  let box = await locate();
  if (ready) await atMost(Math.min(READY_MS, command.deadline.left / 4), engine.document.loaded("domcontentloaded"));
  if (fullPage) {
    gaps.add(...(await engine.wholePage.begin()).gaps, ready ? await loadByScrolling(command, frame) : undefined);
    await engine.wholePage.scrollTo(0);
  }
  if (ready) {
    const loaded = await answerWithin(
      Math.min(READY_MS, command.deadline.left / 2),
      engine.document.contentLoaded(fullPage),
    );
    if (loaded === NO_ANSWER) gaps.add(missing("some pictures or fonts had not loaded; take it again"));
    await atMost(READY_MS, engine.action.tick());
    box = await locate();
  }
  const scrolling = fullPage ? await engine.wholePage.scrolling() : undefined;
  if (scrolling?.pane && extraHeight(scrolling) < scrolling.range)
    gaps.add(missing("the main pane is too long for one picture, so its end is left out"));
  const page = await engine.document.geometry();
  const { view } = page;
  const area = box
    ? {
        x: Math.max(0, Math.floor(box.x + view.x)),
        y: Math.max(0, Math.floor(box.y + view.y)),
        width: Math.ceil(box.width),
        height: Math.ceil(box.height),
      }
    : scrolling?.pane
      ? { ...view, height: view.height + extraHeight(scrolling) }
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
  return { shot: { area, scale, page, format, quality }, scrolling };
}

async function photograph(args: ScreenshotArgs, tab: Tab, command: Command): Promise<ScreenshotResult> {
  const frame = await tab.frames.main();
  const gaps = new Gaps();
  const take = (shot: Shot): Promise<string> =>
    inTurn(() => {
      command.requireWanted();
      return asAgentMaySee(tab, () => tab.interruptible(tab.driver.capture.picture(shot)));
    });
  try {
    const { shot, scrolling } = await compose(args, frame, command, gaps);
    const mimeType = `image/${shot.format}`;
    const labels = args.annotate ? await labelsIn(frame, scrolling !== undefined) : undefined;
    const plain = scrolling?.pane ? "" : await take(shot);
    const picture = scrolling?.pane
      ? await stitch(frame, shot, scrolling.pane, extraHeight(scrolling), gaps, (slice) => take(slice).then(decode))
      : await decode(plain);
    const { width, height } = picture;
    const canvas = labels || !plain ? canvasOf(picture) : undefined;
    picture.close();
    const drawn = canvas && labels && annotate(canvas, labels, shot);
    const blob = await canvas?.convertToBlob({ type: mimeType, quality: shot.quality / 100 });
    command.sendFile(blob ? (await blob.bytes()).toBase64() : plain);
    return {
      mimeType,
      width,
      height,
      scale: Number(shot.scale.toPrecision(4)),
      labels: drawn?.map(({ line }) => line),
      ...gaps.report(),
    };
  } finally {
    if (args.fullPage) await frame.page.wholePage.end().catch(ignoreUnreachable);
  }
}

function decode(base64: string): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
}

function canvasOf(picture: ImageBitmap): OffscreenCanvas {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  return canvas;
}

export const captureActions = {
  async screenshot(args, command) {
    const tab = command.tab(args);
    await tab.interruptible(tab.driver.wake());
    return retryOnNavigation(command, tab, () => photograph(args, tab, command));
  },

  async record({ cmd }, command) {
    if (cmd === "start") {
      startFilm(command.session);
      return {};
    }
    const { bytes, wasCut, ...film } = await stopFilm(command.session);
    command.sendFile(bytes.toBase64());
    const gaps = new Gaps().add(
      wasCut ? missing("the film ends early, at its limit of 10 minutes, 300 frames or 10 MB") : undefined,
    );
    return { ...film, ...gaps.report() };
  },

  async save_as_pdf(args, command) {
    const tab = command.tab(args);
    await tab.interruptible(tab.driver.wake());
    await asAgentMaySee(tab, async () => {
      for await (const piece of tab.driver.capture.pdf?.(args) ?? []) {
        command.requireWanted();
        command.sendFile(piece);
      }
    });
    return {};
  },
} satisfies Partial<Handlers>;
