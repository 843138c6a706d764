import type { Download } from "../../protocol.gen.ts";
import { Failure, ignoreRefusal } from "../../shared/failure.ts";
import { atMost } from "../../shared/time.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import type { Command } from "./command.ts";

const DOWNLOAD_MS = 10_000;

/** The download once it has finished, or as it stands after `milliseconds`. */
export async function finishedDownload(id: number, milliseconds: number): Promise<chrome.downloads.DownloadItem> {
  const ended = Promise.withResolvers<void>();
  const listener = (delta: chrome.downloads.DownloadDelta): void => {
    if (delta.id === id && delta.state && delta.state.current !== "in_progress") ended.resolve();
  };
  const look = async (): Promise<chrome.downloads.DownloadItem | undefined> =>
    (await chrome.downloads.search({ id }))[0];
  chrome.downloads.onChanged.addListener(listener);
  try {
    if ((await look())?.state === "in_progress") await atMost(milliseconds, ended.promise);
    const item = await look();
    if (item && item.state !== "interrupted" && item.filename) return item;
    const cause =
      item?.state === "in_progress" ? "the browser is asking where to save it" : (item?.error ?? "it was removed");
    throw new Failure(
      "download_failed",
      `the download did not finish: ${cause}`,
      "check the address, and the browser's downloads",
    );
  } finally {
    chrome.downloads.onChanged.removeListener(listener);
  }
}

export async function downloadOf(events: ActionEvents, command: Command): Promise<Download | undefined> {
  if (events.downloadId === undefined) return undefined;
  const { filename, state } = await finishedDownload(events.downloadId, Math.min(DOWNLOAD_MS, command.timeToWait()));
  return { path: filename, complete: state === "complete" ? undefined : false };
}

/** Firefox makes the file before the server has answered, and cancelling removes it. */
export async function discardDownload(id: number): Promise<void> {
  await chrome.downloads.cancel(id).catch(ignoreRefusal);
  await chrome.downloads.erase({ id }).catch(ignoreRefusal);
}
