// An animated GIF, encoded as its frames come. Each frame holds only the pixels that differ from the one before.

import { applyPalette, GIFEncoder, quantize } from "gifenc";

/** GitHub takes pictures of up to 10 MB. */
const MOST = { frames: 300, bytes: 10_000_000 };
/** A frame stays long enough to be seen, and the time in which a model thinks is cut. */
const SHOWN_MS = { least: 500, most: 1500, last: 2500 };
const TRANSPARENT = 255;
const FLAT_COLOURS = 48;
const SAMPLED_EVERY = 13;
const KEEP_UNDERNEATH = 1;

export class Gif {
  frames = 0;
  durationMs = 0;
  isFull = false;
  private readonly encoder = GIFEncoder();
  private written: Uint32Array | undefined;
  /** How long it is shown is known only when the next one comes. */
  private latest: { image: ImageData; at: number } | undefined;

  add(image: ImageData): void {
    const { latest } = this;
    const pixels = new Uint32Array(image.data.buffer);
    const before = latest && new Uint32Array(latest.image.data.buffer);
    if (this.isFull || (before && pixels.every((pixel, at) => pixel === before[at]))) return;
    const now = performance.now();
    // A frame that cannot be compressed takes a byte and a half for each pixel, and two are still to be written.
    this.isFull = this.frames + 2 > MOST.frames || this.encoder.bytesView().length + 3 * pixels.length > MOST.bytes;
    if (this.isFull) return;
    if (latest) this.write(latest.image, Math.min(Math.max(now - latest.at, SHOWN_MS.least), SHOWN_MS.most));
    this.latest = { image, at: now };
  }

  /** Nothing if it has no frame. */
  finish(): Uint8Array | undefined {
    if (!this.latest) return undefined;
    this.write(this.latest.image, SHOWN_MS.last);
    this.encoder.finish();
    return this.encoder.bytesView();
  }

  private write({ data, width, height }: ImageData, milliseconds: number): void {
    const { written } = this;
    const pixels = new Uint32Array(data.buffer);
    const flat = flatColours(pixels);
    const palette = quantize(data, TRANSPARENT - flat.length);
    const indices = applyPalette(data, palette);
    const exact = new Map(
      flat.map((colour) => [colour, palette.push([...new Uint8Array(Uint32Array.of(colour).buffer, 0, 3)]) - 1]),
    );
    pixels.forEach((pixel, at) => {
      indices[at] = pixel === written?.[at] ? TRANSPARENT : (exact.get(pixel) ?? indices[at] ?? 0);
    });
    while (palette.length <= TRANSPARENT) palette.push([0, 0, 0]);
    const delay = Math.round(milliseconds / 10) * 10;
    this.encoder.writeFrame(indices, width, height, {
      palette,
      delay,
      transparent: true,
      transparentIndex: TRANSPARENT,
      dispose: KEEP_UNDERNEATH,
    });
    this.written = pixels;
    this.frames++;
    this.durationMs += delay;
  }
}

/** The commonest colours stay exact. Approximated anew for each frame, a background would keep ghosts of earlier ones. */
function flatColours(pixels: Uint32Array): number[] {
  const counts = new Map<number, number>();
  for (let at = 0; at < pixels.length; at += SAMPLED_EVERY)
    counts.set(pixels[at] ?? 0, (counts.get(pixels[at] ?? 0) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, FLAT_COLOURS)
    .map(([colour]) => colour);
}
