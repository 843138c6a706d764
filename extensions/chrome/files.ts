import { DocumentGone, MAIN_FRAME } from "../background/tab/engine-port.ts";
import type { Tab } from "../background/tab/tab.ts";
import type { FileText } from "../shared/file-text.ts";

export async function fileText(tab: Tab, url: string): Promise<FileText | undefined> {
  // Extensions can enter Chrome's viewers, so a page that keeps them out is not one.
  if (!tab.frames.connected.some(({ id }) => id === MAIN_FRAME)) return undefined;
  const injection = { target: { tabId: tab.id }, injectImmediately: true };
  await chrome.scripting.executeScript({ ...injection, files: ["pdf.js"] });
  const func = (address: string): Promise<FileText> => Reflect.get(globalThis, "omwPdf")(address);
  const [outcome] = await chrome.scripting.executeScript({ ...injection, func, args: [url] });
  if (!outcome?.result) throw new DocumentGone();
  return outcome.result;
}
