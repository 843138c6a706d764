import type { FrameArgs, FrameInfo } from "../../protocol.gen.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { parseSelector } from "../../shared/selector.ts";
import { hostOf } from "../../shared/sites.ts";
import { globMatcher } from "../../shared/urls.ts";
import type { Handlers } from "../command/command.ts";
import { holdElement, NotYet, retryUntilReady } from "../command/targets.ts";
import { type Frame, MAIN_FRAME } from "../tab/engine-port.ts";
import { type Answers, addressOf, Unanswered } from "../tab/frame-tree.ts";
import type { Tab } from "../tab/tab.ts";

/** A frame that does not answer is listed without its name. */
async function listFrames(tab: Tab): Promise<Answers<FrameInfo>> {
  const { access } = tab.session;
  const all = await tab.frames.list();
  const listed = all
    .filter(({ frameId, url }) => (hostOf(url) ? access.mayLoad(url) : access.maySee(addressOf(frameId, all))))
    .sort((a, b) => a.frameId - b.frameId);
  const named = await tab.frames.askEach(
    listed,
    async ({ id, page }) => [id, await page.document.frameName()] as const,
  );
  const names = new Map(named.answers);
  const answers = listed.map(({ frameId, parentFrameId, url }) => ({
    frameId: String(frameId),
    parentId: frameId === MAIN_FRAME ? undefined : String(parentFrameId),
    url: access.shown(url),
    name: names.get(frameId) || undefined,
    selected: frameId === tab.frames.selected || undefined,
  }));
  return { answers, isWhole: named.isWhole };
}

async function chosenFrame(tab: Tab, { selector, frameId, name, url }: FrameArgs, isLast: boolean): Promise<Frame> {
  if (selector !== undefined) {
    const parent = await holdElement(tab, parseSelector(selector));
    return tab.frames.child(parent, await parent.page.target.heldFrame());
  }
  const { answers: frames, isWhole } = await listFrames(tab);
  const byUrl = (matches: (address: string) => boolean): FrameInfo[] => frames.filter((frame) => matches(frame.url));
  const exact =
    url === undefined
      ? frames.filter((frame) => (name === undefined ? frame.frameId === frameId?.trim() : frame.name === name))
      : byUrl(globMatcher(url));
  const [match, another] = exact.length || url === undefined ? exact : byUrl((address) => address.includes(url.trim()));
  const wanted = JSON.stringify(frameId ?? name ?? url);
  if (another)
    throw new Failure("ambiguous_selector", `several frames match ${wanted}`, "list the frames and give a frameId");
  if (match) return tab.frames.get(Number(match.frameId));
  if (name !== undefined && !isWhole) throw new Unanswered();
  throw isLast || frameId !== undefined
    ? new Failure("frame_missing", `no frame matches ${wanted}`, "list the frames")
    : new NotYet();
}

export const frameActions = {
  async frame(args, command) {
    const tab = command.tab(args);
    if (args.cmd === "list") return { frames: (await listFrames(tab)).answers };
    if (args.cmd === "main") tab.frames.select(MAIN_FRAME);
    const frame = await retryUntilReady(command, tab, args.waitMs, (isLast) =>
      args.cmd ? tab.frames.main() : chosenFrame(tab, args, isLast),
    );
    tab.frames.select(frame.id);
    const contextId = command.scriptsAllowed
      ? await tab.driver.scripts.contextOf?.(frame).catch(ignoreUnreachable)
      : undefined;
    return { frameId: String(frame.id), contextId };
  },
} satisfies Partial<Handlers>;
