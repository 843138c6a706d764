// Files that a browser shows in a viewer of its own, and that omw therefore fetches to read.

import type { WireError } from "../protocol.gen.ts";
import { Failure, ignoreFailedFetch } from "./failure.ts";
import type { Gap } from "./gaps.ts";

const LARGEST_FILE = 50 << 20;

export type FileText = { lines: string[]; gaps: Gap[] } | { error: WireError };

/** Always a GET, from the browser's cache where it can be. The address is the tab's own, so it leads nowhere else. */
export async function fetchFile(
  url: string,
  credentials: RequestCredentials,
): Promise<{ bytes: Uint8Array; type: string }> {
  const unavailable = (cause: string): Failure =>
    new Failure(
      "body_unavailable",
      `the file could not be fetched again: ${cause}`,
      "take a screenshot, or download it",
    );
  const tooLarge = new Failure("result_too_large", `the file is over ${LARGEST_FILE >> 20} MiB`, "download it instead");
  let size = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream) {
      size += piece.length;
      if (size > LARGEST_FILE) stream.error(tooLarge);
      else stream.enqueue(piece);
    },
  });
  try {
    const { ok, status, headers, body } = await fetch(url, { credentials, cache: "force-cache", redirect: "error" });
    if (!ok) throw unavailable(`the server answered ${status}`);
    if (Number(headers.get("content-length")) > LARGEST_FILE) size = Infinity;
    return { bytes: await new Response(body?.pipeThrough(counted)).bytes(), type: headers.get("content-type") ?? "" };
  } catch (error) {
    throw size > LARGEST_FILE
      ? tooLarge
      : error instanceof Failure
        ? error
        : (ignoreFailedFetch(error) ?? unavailable("the request failed, or was redirected"));
  }
}
