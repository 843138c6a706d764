// One tab's frames, and how they nest.
import { Failure, hasCode, ignoreUnreachable } from "../../shared/failure.ts";
import { allows, blocked } from "../../shared/sites.ts";
import { atMost } from "../../shared/time.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { DocumentGone, Frame, MAIN_FRAME } from "./engine-port.ts";
import type { Tab } from "./tab.ts";

export interface Listed {
  frameId: number;
  parentFrameId: number;
  url: string;
}

/** A frame that does not answer in this time, because it is still empty or is spinning, is passed over. */
export const CHILD_FRAME_MS = 1000;

export class FrameTree {
  private readonly opening = new Map<number, Promise<Frame>>();
  private readonly open = new Map<number, Frame>();
  /** Each frame's element, as a token in its parent's document. */
  private readonly seats = new Map<number, { parent: Frame; token: number }>();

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
      const { sites } = this.tab.session;
      // A borrowed tab can hold documents from before any rule applied to it.
      const url = sites && (await frame.page.document.info()).url;
      if (url && !allows(sites, url)) {
        frame.close();
        throw blocked(url);
      }
      // A page may add and remove frames for as long as it lives.
      for (const earlier of this.open.values()) if (earlier.gone) this.open.delete(earlier.id);
      this.open.set(id, frame);
      return frame;
    } finally {
      this.opening.delete(id);
    }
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

  /** The frames that can be reached now. */
  async reachable(listed: Listed[]): Promise<Frame[]> {
    const frames = await Promise.all(
      listed.map(({ frameId }) => atMost(CHILD_FRAME_MS, this.get(frameId)).catch(ignoreUnreachable)),
    );
    return frames.filter((frame) => frame !== undefined);
  }

  /** The frame inside one of the parent's elements. */
  async child(parent: Frame, token: number): Promise<Frame> {
    const find = (): number | undefined =>
      this.seats.entries().find(([, seat]) => seat.parent === parent && seat.token === token)?.[0];
    const known = find();
    const frame =
      known === undefined ? undefined : await atMost(CHILD_FRAME_MS, this.get(known)).catch(ignoreUnreachable);
    if (frame) return frame;
    await this.seatChildren(parent);
    const id = find();
    if (id !== undefined) return this.get(id);
    throw new Failure("frame_unavailable", "the frame has not loaded, or the browser keeps extensions out of it");
  }

  /** The frame around this one, and this one's element there. */
  async seatOf(frame: Frame): Promise<{ parent: Frame; token: number } | undefined> {
    if (frame.id === MAIN_FRAME) return undefined;
    if (this.seats.get(frame.id)?.parent.gone !== false) {
      const parentId = (await this.list()).find(({ frameId }) => frameId === frame.id)?.parentFrameId;
      if (parentId !== undefined) await this.seatChildren(await this.get(parentId));
    }
    const seat = this.seats.get(frame.id);
    if (!seat) throw new Failure("frame_missing", "the frame is no longer in the page", "take a new snapshot");
    return seat;
  }

  private async seatChildren(parent: Frame): Promise<void> {
    for (const [id, seat] of this.seats) if (seat.parent === parent || seat.parent.gone) this.seats.delete(id);
    const children = await this.reachable(
      (await this.list()).filter(({ parentFrameId }) => parentFrameId === parent.id),
    );
    const seats = await parent.page.document.childSeats();
    const seatOne = async (child: Frame): Promise<void> => {
      const byId = seats.find(({ seat }) => seat === `frame ${child.id}`)?.seat;
      const own = byId ?? (await atMost(CHILD_FRAME_MS, child.page.document.ownSeat()).catch(ignoreUnreachable));
      const token = seats.find(({ seat }) => seat === own)?.token;
      if (token !== undefined) this.seats.set(child.id, { parent, token });
    };
    await Promise.all(children.map(seatOne));
  }

  /** The frame has a new document, or, for the main frame, the whole tab has. */
  replaced(id: number): void {
    for (const frame of this.open.values()) {
      if (id !== MAIN_FRAME && frame.id !== id) continue;
      frame.drop();
      this.open.delete(frame.id);
    }
    if (id === MAIN_FRAME) this.select(MAIN_FRAME);
  }

  /** Has each document checked against the allowed sites again, before its next use. */
  recheck(): void {
    for (const frame of this.open.values()) frame.drop();
  }

  close(): void {
    for (const frame of this.open.values()) frame.close();
    this.open.clear();
  }
}
