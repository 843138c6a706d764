// Runs in a worker, since Firefox keeps extensions out of its PDF viewer.
import { pdfText } from "../../pdf/text.ts";

addEventListener("message", async ({ data }: MessageEvent<Uint8Array>) => postMessage(await pdfText(data)));
