import { Failure } from "../../shared/failure.ts";
import { atMost } from "../../shared/time.ts";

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
