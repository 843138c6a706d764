// Films a session's current tab: before each input, after each action, and when the page changes by itself.

import { type ActionName, catalog } from "../../protocol.gen.ts";
import { ended, Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import type { Box } from "../../shared/geometry.ts";
import { atMost, Deadline, sleep } from "../../shared/time.ts";
import { asAgentMaySee } from "../person/covers.ts";
import { settings } from "../storage/settings.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";
import { Gif } from "./gif.ts";
import { drawMarks } from "./marks.ts";

const LONGEST_EDGE = 1000;
const LONGEST_MS = 10 * 60_000;
/** A page that changes by itself is filmed at most this often. */
const BETWEEN_MS = 500;
/** An action waits no longer for its frame. */
const SHOT_MS = 2000;

class Film {
  readonly gif = new Gif();
  readonly time = new Deadline(LONGEST_MS);
  /** It has the size of the first frame. */
  private canvas: OffscreenCanvas | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  get isOver(): boolean {
    return this.gif.isFull || this.time.left === 0;
  }

  /** A page that the session cannot see now gives no frame. */
  shoot(tab: Tab, label?: string, target?: Box): Promise<unknown> {
    const shot = this.queue.then(() => atMost(SHOT_MS, this.take(tab, label, target).catch(ignoreUnreachable)));
    this.queue = ended(shot);
    return shot;
  }

  private async take(tab: Tab, label?: string, target?: Box): Promise<void> {
    const isHidden = (): boolean => tab.isHandedOff || settings.paused || tab.session.pickingIn === tab.id;
    if (this.isOver || isHidden()) return;
    await tab.driver.wake();
    const page = await (await tab.frames.main()).page.document.geometry();
    const { view } = page;
    const fit = Math.min(1, LONGEST_EDGE / Math.max(view.width, view.height));
    this.canvas ??= new OffscreenCanvas(Math.round(view.width * fit), Math.round(view.height * fit));
    const { width, height } = this.canvas;
    const scale = Math.min(width / view.width, height / view.height);
    const png = await asAgentMaySee(tab, () =>
      tab.driver.capture.picture({ area: view, scale, page, format: "png", quality: 100 }),
    );
    const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    const pen = this.canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
    pen.fillRect(0, 0, width, height);
    pen.drawImage(picture, 0, 0, Math.round(view.width * scale), Math.round(view.height * scale));
    picture.close();
    const box = target && {
      x: target.x * scale,
      y: target.y * scale,
      width: target.width * scale,
      height: target.height * scale,
    };
    if (label) drawMarks(pen, label, box);
    if (!isHidden()) this.gif.add(pen.getImageData(0, 0, width, height));
  }
}

const films = new WeakMap<Session, Film>();

export function isFilmed(session: Session): boolean {
  return films.get(session)?.isOver === false;
}

export function startFilm(session: Session): void {
  if (films.has(session))
    throw new Failure("state_mismatch", "the session is already being filmed", "use record with cmd: stop first");
  const film = new Film();
  films.set(session, film);
  followChanges(session, film).catch(logFault);
}

async function followChanges(session: Session, film: Film): Promise<void> {
  while (films.get(session) === film && !film.isOver && !session.closed && !session.stopped) {
    const tab = session.current;
    const changed = tab?.frames
      .main()
      .then(({ page }) => page.action.nextMutation())
      .then(() => true, ignoreUnreachable);
    const [hasChanged] = await Promise.all([changed && atMost(4 * BETWEEN_MS, changed), sleep(BETWEEN_MS)]);
    // An action takes its own frames.
    if (hasChanged && tab && tab === session.current && !tab.events && films.get(session) === film)
      await film.shoot(tab);
  }
}

function labelOf(action: ActionName): string {
  const { verb } = catalog[action];
  return verb ? chrome.i18n.getMessage(`verb_${verb}`) : action;
}

export async function filmAim(tab: Tab, action: ActionName, target: Box | undefined): Promise<void> {
  await films.get(tab.session)?.shoot(tab, labelOf(action), target);
}

export async function filmOutcome(session: Session, action: ActionName): Promise<void> {
  const { current } = session;
  const { changesPage, verb } = catalog[action];
  if (current) await films.get(session)?.shoot(current, changesPage && !verb ? labelOf(action) : undefined);
}

export async function stopFilm(
  session: Session,
): Promise<{ bytes: Uint8Array; frames: number; durationMs: number; wasCut: boolean }> {
  const film = films.get(session);
  if (!film)
    throw new Failure(
      "state_mismatch",
      "the session is not being filmed, or the extension has restarted",
      "use record with cmd: start first",
    );
  if (session.current) await film.shoot(session.current);
  films.delete(session);
  const { gif, isOver: wasCut } = film;
  const bytes = gif.finish();
  if (!bytes) throw new Failure("state_mismatch", "no page could be filmed", "start again, and open a page");
  return { bytes, frames: gif.frames, durationMs: gif.durationMs, wasCut };
}
