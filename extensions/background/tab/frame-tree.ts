// One tab's frames, and how they nest.

import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { hostOf } from "../../shared/sites.ts";
import { answerWithin, atMost, NO_ANSWER } from "../../shared/time.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { DocumentGone, Frame, MAIN_FRAME } from "./engine-port.ts";
import { tellSecrets } from "./site-secrets.ts";
import type { Tab } from "./tab.ts";

export interface Listed {
  frameId: number;
  parentFrameId: number;
  url: string;
}

/** How long a frame with a page of its own may be busy before a read goes on without it. */
export const BUSY_FRAME_MS = 2500;
/** A blank frame shares its parent's thread. If it is silent, it is only waiting for its first page. */
const BLANK_FRAME_MS = 1000;

/** Nothing is known of what the frame holds. */
export class Unanswered extends Failure {
  constructor() {
    super("frame_unavailable", "a frame did not answer: it is busy", "try again, with a longer waitMs");
  }
}

export interface Answers<T> {
  answers: T[];
  /** False if a frame that holds a page did not answer. */
  isWhole: boolean;
}

/** A frame with no host of its own belongs to the document around it. */
export function addressOf(id: number, all: Listed[]): string {
  const frame = all.find(({ frameId }) => frameId === id);
  return !frame || hostOf(frame.url) ? (frame?.url ?? "") : addressOf(frame.parentFrameId, all);
}

export class FrameTree {
  private isClosed = false;
  private readonly opening = new Map<number, Promise<Frame>>();
  private readonly open = new Map<number, Frame>();
  /** Each frame's element, as a token in its parent's document. */
  private readonly seats = new Map<number, { parent: Frame; token: number }>();
  /** The addresses of the documents that the session was kept out of. */
  private readonly withheld = new Map<number, string>();

  constructor(
    private readonly tab: Tab,
    private selectedId: number,
    private readonly onSelect: () => void,
  ) {}

  /** The frame that selectors search. */
  get selected(): number {
    return this.selectedId;
  }

  select(id: number): void {
    if (id === this.selectedId) return;
    this.selectedId = id;
    this.onSelect();
  }

  async get(id: number): Promise<Frame> {
    const known = this.open.get(id);
    if (known && !known.gone) return known;
    this.tab.requireAlive();
    if (!this.tab.isHandedOff) this.tab.session.access.require(this.withheld.get(id) ?? "");
    const opening = this.opening.get(id) ?? this.connect(id);
    this.opening.set(id, opening);
    return this.tab.interruptible(opening);
  }

  private async connect(id: number): Promise<Frame> {
    const { navigations } = this.tab.location;
    try {
      const frame = await Frame.open(this.tab, id).catch(async (error) => {
        throw hasCode(error, "restricted_tab") && (await this.isBetweenPages(navigations)) ? new DocumentGone() : error;
      });
      await this.admit(frame).catch((error) => {
        frame.close();
        throw error;
      });
      if (this.isClosed) frame.close();
      // A page may add and remove frames for as long as it lives.
      for (const earlier of this.open.values()) if (earlier.gone) this.open.delete(earlier.id);
      this.open.set(id, frame);
      return frame;
    } finally {
      this.opening.delete(id);
    }
  }

  /** Every read and every input goes through a frame's engine, so this is what keeps a session to its sites. */
  private async admit(frame: Frame): Promise<void> {
    const { session, borrowed, isHandedOff } = this.tab;
    if (session.access.isLimited && !isHandedOff) {
      const { url, origin } = await frame.page.document.info();
      const address = hostOf(url) ? url : hostOf(origin) ? origin : addressOf(frame.id, await this.list());
      if (!session.access.maySee(address)) this.withheld.set(frame.id, address);
      session.access.require(address);
      this.withheld.delete(frame.id);
    }
    if (borrowed) await frame.page.person.guardDrafts();
    await tellSecrets(frame);
  }

  /** A refusal then was about the page that is being left, such as an error page, and the next may be open to omw. */
  private async isBetweenPages(navigationsBefore: number): Promise<boolean> {
    const { location, driver } = this.tab;
    const isSwapping = await driver.navigation.isSwappingPages?.();
    return (
      location.navigations !== navigationsBefore ||
      (isWebUrl(location.url) && (location.isNavigating || isSwapping === true))
    );
  }

  main(): Promise<Frame> {
    return this.get(MAIN_FRAME);
  }

  current(): Promise<Frame> {
    return this.get(this.selected);
  }

  get connected(): Frame[] {
    return [...this.open.values()].filter((frame) => !frame.gone);
  }

  async list(): Promise<Listed[]> {
    return (await chrome.webNavigation.getAllFrames({ tabId: this.tab.id })) ?? [];
  }

  /** Puts a question to each of the listed frames that extensions can enter. */
  async askEach<T>(listed: Listed[], ask: (frame: Frame) => Promise<T>): Promise<Answers<T>> {
    const askOne = async ({ frameId, url }: Listed): Promise<Answers<T>> => {
      const isBlank = url.startsWith("about:");
      const asking = this.get(frameId)
        .then(async (frame) => [await ask(frame)])
        .catch((error) => ignoreUnreachable(error) ?? []);
      const answers = await answerWithin(isBlank ? BLANK_FRAME_MS : BUSY_FRAME_MS, asking);
      return answers === NO_ANSWER ? { answers: [], isWhole: isBlank } : { answers, isWhole: true };
    };
    const all = await Promise.all(listed.map(askOne));
    return { answers: all.flatMap(({ answers }) => answers), isWhole: all.every(({ isWhole }) => isWhole) };
  }

  /** `askEach`, for every frame but the main one. */
  async askChildren<T>(ask: (frame: Frame) => Promise<T>): Promise<Answers<T>> {
    return this.askEach(
      (await this.list()).filter(({ frameId }) => frameId !== MAIN_FRAME),
      ask,
    );
  }

  /** The frames that can be reached now, for work that can do without the others. */
  async reachable(): Promise<Frame[]> {
    return (await this.askEach(await this.list(), async (frame) => frame)).answers;
  }

  /** The frame inside one of the parent's elements. */
  async child(parent: Frame, token: number): Promise<Frame> {
    const find = (): number | undefined =>
      this.seats.entries().find(([, seat]) => seat.parent === parent && seat.token === token)?.[0];
    const known = this.connected.find(({ id }) => id === find());
    if (known) return known;
    const isWhole = await this.seatChildren(parent);
    const id = find();
    if (id !== undefined) return this.get(id);
    if (!isWhole) throw new Unanswered();
    throw new Failure("frame_unavailable", "the frame has not loaded, or the browser keeps extensions out of it");
  }

  /** The frame around this one, and this one's element there. */
  async seatOf(frame: Frame): Promise<{ parent: Frame; token: number } | undefined> {
    if (frame.id === MAIN_FRAME) return undefined;
    if (this.seats.get(frame.id)?.parent.gone !== false) {
      const parentId = (await this.list()).find(({ frameId }) => frameId === frame.id)?.parentFrameId;
      const isWhole = parentId === undefined || (await this.seatChildren(await this.get(parentId)));
      if (!isWhole && !this.seats.has(frame.id)) throw new Unanswered();
    }
    const seat = this.seats.get(frame.id);
    if (!seat) throw new Failure("frame_missing", "the frame is no longer in the page", "take a new snapshot");
    return seat;
  }

  /** Returns false if a child did not answer. That one keeps the seat that it had. */
  private async seatChildren(parent: Frame): Promise<boolean> {
    const listed = (await this.list()).filter(({ parentFrameId }) => parentFrameId === parent.id);
    for (const [id, seat] of this.seats)
      if (seat.parent.gone || (seat.parent === parent && !listed.some(({ frameId }) => frameId === id)))
        this.seats.delete(id);
    const { answers: admitted, isWhole } = await this.askEach(listed, async (child) => child);
    // A frame that the session may not see is asked only where it sits, so that it can be named, covered and asked for.
    const strangers = await Promise.all(
      listed
        .filter(({ frameId }) => this.withheld.has(frameId) && !this.seats.has(frameId) && !this.open.has(frameId))
        .map(({ frameId }) => atMost(BUSY_FRAME_MS, Frame.open(this.tab, frameId).catch(ignoreUnreachable))),
    ).then((frames) => frames.filter((frame) => frame !== undefined));
    const seats = await parent.page.document.childSeats();
    const seatOne = async (child: Frame): Promise<void> => {
      const own = seats.find(({ seat }) => seat === `frame ${child.id}`)?.seat ?? (await child.page.document.ownSeat());
      const token = seats.find(({ seat }) => seat === own)?.token;
      if (token !== undefined) this.seats.set(child.id, { parent, token });
    };
    const unseated = listed.filter(
      ({ frameId }) => !this.seats.has(frameId) && admitted.some(({ id }) => id === frameId),
    );
    const seatStranger = (child: Frame): Promise<unknown> =>
      atMost(BUSY_FRAME_MS, seatOne(child).catch(ignoreUnreachable)).finally(() => child.close());
    const [seating] = await Promise.all([this.askEach(unseated, seatOne), ...strangers.map(seatStranger)]);
    return seating.isWhole && isWhole;
  }

  /** The frame has a new document, or, for the main frame, the whole tab has. */
  replaced(id: number): void {
    for (const frame of this.open.values()) {
      if (id !== MAIN_FRAME && frame.id !== id) continue;
      frame.drop();
      this.open.delete(frame.id);
    }
    this.withheld.delete(id);
    if (id !== MAIN_FRAME) return;
    this.withheld.clear();
    this.select(MAIN_FRAME);
  }

  /** Has each document checked against the session's sites again, before its next use. */
  recheck(): void {
    const dropped = this.connected;
    for (const frame of dropped) frame.drop();
    // Connecting again also ends the engine of a document that is now refused.
    for (const { id } of dropped) this.get(id).catch(logFault);
  }

  close(): void {
    this.isClosed = true;
    for (const frame of this.open.values()) frame.close();
    this.open.clear();
  }
}
