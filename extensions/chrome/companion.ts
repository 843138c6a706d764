// Has the debugger run the companion in every document of a tab, ahead of the page's own scripts.

import type { Tab } from "../background/tab/tab.ts";
import { ignoreUnreachable } from "../shared/failure.ts";
import { keptUnlessFailed } from "../shared/kept.ts";
import { EARLIER_LISTENER, MOST_TYPES, PRESSES } from "../shared/presses.ts";
import type { Debugger } from "./debugger.ts";

/** Each earlier listener costs two messages. */
const MOST_EARLIER = 1000;
const GROUP = "omw-listeners";
const TELL = `function (...detail) { this.dispatchEvent(new CustomEvent("${EARLIER_LISTENER}", { detail, composed: true })) }`;

/** Between actions, the prompts of a borrowed tab are the person's. */
const ATTEND = 'document.dispatchEvent(new CustomEvent("omw:attended", { detail: "true" }))';

const source = keptUnlessFailed(async () => (await fetch(chrome.runtime.getURL("companion.js"))).text());

export function addCompanion(cdp: Debugger, tab: Tab): void {
  let loaded: string | undefined;
  /** How many navigations the tab had made when the debugger last left it. */
  let leftAfter: number | undefined;
  cdp.onDetach(() => {
    leftAfter = tab.location.navigations;
  });
  cdp.onEverySession(async (session) => {
    // A new frame is held only until its setup has been sent, so that must not wait for the text.
    loaded ??= await source();
    const script = tab.borrowed ? `${loaded};${ATTEND}` : loaded;
    await cdp.send("Page.addScriptToEvaluateOnNewDocument", { source: script, runImmediately: true }, session);
    if (!session && leftAfter !== tab.location.navigations && !tab.location.isFresh)
      await tellOfEarlierListeners(cdp).catch(ignoreUnreachable);
  });
}

/** A page that loaded without the debugger added its listeners before the companion could see it. */
async function tellOfEarlierListeners(cdp: Debugger): Promise<void> {
  const { result } = await cdp.send("Runtime.evaluate", { expression: "document", objectGroup: GROUP });
  const { listeners } = await cdp.send("DOMDebugger.getEventListeners", {
    objectId: result.objectId ?? "",
    depth: -1,
    pierce: true,
  });
  const presses = [...Map.groupBy(listeners, ({ backendNodeId }) => backendNodeId).values()]
    .filter((all) => new Set(all.map(({ type }) => type)).size <= MOST_TYPES)
    .flatMap((all) => all.filter(({ type }) => PRESSES.some((press) => press === type)));
  const tell = async ({
    backendNodeId,
    type,
    originalHandler,
    useCapture,
  }: (typeof listeners)[number]): Promise<void> => {
    const { object } = await cdp.send("DOM.resolveNode", { backendNodeId, objectGroup: GROUP });
    const parameters = [{ value: type }, { objectId: originalHandler?.objectId }, { value: useCapture }];
    await cdp.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: TELL,
      arguments: parameters,
    });
  };
  await Promise.all(presses.slice(0, MOST_EARLIER).map((listener) => tell(listener).catch(ignoreUnreachable)));
  await cdp.send("Runtime.releaseObjectGroup", { objectGroup: GROUP });
}
