import type { Capture, Shot } from "../background/tab/driver.ts";
import type { SaveAsPdfArgs } from "../protocol.gen.ts";
import type { Debugger } from "./debugger.ts";
import type { Wakefulness } from "./wakefulness.ts";

/** Width and height in inches. */
const PAPER = {
  letter: [8.5, 11],
  legal: [8.5, 14],
  tabloid: [11, 17],
  a3: [11.69, 16.54],
  a4: [8.27, 11.69],
  a5: [5.83, 8.27],
} as const;
const PDF_PIECE = 3 << 17;

export class ChromeCapture implements Capture {
  constructor(
    private readonly cdp: Debugger,
    private readonly wakefulness: Wakefulness,
  ) {}

  async picture({ area, scale, page, format, quality }: Shot): Promise<string> {
    await this.wakefulness.requireDrawable();
    const { view, pixelRatio } = page;
    const fits =
      area.x >= view.x &&
      area.y >= view.y &&
      area.x + area.width <= view.x + view.width &&
      area.y + area.height <= view.y + view.height;
    const { data } = await this.cdp.send("Page.captureScreenshot", {
      format,
      quality: format === "jpeg" ? quality : undefined,
      clip: await this.clip(area, scale / pixelRatio),
      captureBeyondViewport: !fits,
    });
    return data;
  }

  /** A clip is in device-independent pixels, which the person's zoom level sets apart from CSS pixels. */
  private async clip({ x, y, width, height }: Shot["area"], scale: number): Promise<Shot["area"] & { scale: number }> {
    const { zoom = 1 } = (await this.cdp.send("Page.getLayoutMetrics")).cssVisualViewport;
    return { x: x * zoom, y: y * zoom, width: width * zoom, height: height * zoom, scale };
  }

  async *pdf({ paper_format, landscape, scale, print_background }: SaveAsPdfArgs): AsyncGenerator<string> {
    const [paperWidth, paperHeight] = PAPER[paper_format];
    const options = { paperWidth, paperHeight, landscape, scale, printBackground: print_background };
    const { stream: handle = "" } = await this.cdp.send("Page.printToPDF", {
      ...options,
      transferMode: "ReturnAsStream",
    });
    try {
      for (let ended = false; !ended; ) {
        const { data, base64Encoded, eof } = await this.cdp.send("IO.read", { handle, size: PDF_PIECE });
        yield base64Encoded ? data : new TextEncoder().encode(data).toBase64();
        ended = eof;
      }
    } finally {
      await this.cdp.send("IO.close", { handle });
    }
  }
}
