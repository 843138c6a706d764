// Gets the hooks into a document ahead of its own scripts. Firefox cannot register a script for one tab, so one is
// registered for the document's exact address while its request is held back, and removed when the request is over.
// It gives way to any tab of the person's that loads the same address meanwhile; the session's page then gets its hooks late.

import type { WebRequest } from "webextension-polyfill";
import { heldTab } from "../background/sessions/registry.ts";
import { ignoreRefusal } from "../shared/failure.ts";
import { atMost } from "../shared/time.ts";
import { browser } from "./browser.ts";

/** The parser starts some time after the last byte has arrived. */
const LINGER_MS = 2000;
/** Firefox waits for every process to confirm a script, and one whose page spins never does. The rest have it by then. */
const REGISTER_MS = 500;
const DOCUMENTS: WebRequest.RequestFilter = { urls: ["http://*/*", "https://*/*"], types: ["main_frame", "sub_frame"] };

let last = 0;
let users = 0;
/** The registered scripts' addresses, by their ids. */
const registered = new Map<string, { page: string; done: Promise<unknown> }>();
/** The addresses that other tabs are loading, by request. */
const personsLoads = new Map<string, string>();

/** A pattern cannot name a port or a user. It must keep a bare `?`, as a form with no fields sends, which `search` drops. */
function patternOf(url: string): string {
  return Object.assign(new URL(url), { username: "", password: "", port: "", hash: "" }).href;
}

async function unregister(ids: string[]): Promise<void> {
  const removal = async (id: string): Promise<void> => {
    await registered.get(id)?.done;
    if (registered.delete(id)) await chrome.scripting.unregisterContentScripts({ ids: [id] }).catch(ignoreRefusal);
  };
  await atMost(REGISTER_MS, Promise.all(ids.map(removal)));
}

function otherBegan({ tabId, requestId, url }: WebRequest.OnBeforeRequestDetailsType): Promise<object> | undefined {
  if (tabId < 0 || heldTab(tabId)) return undefined;
  personsLoads.set(requestId, patternOf(url));
  const ids = [...registered].filter(([, { page }]) => page === patternOf(url)).map(([id]) => id);
  return ids.length ? unregister(ids).then(() => ({})) : undefined;
}

function otherEnded({ requestId }: { requestId: string }): void {
  if (personsLoads.has(requestId)) setTimeout(() => personsLoads.delete(requestId), REGISTER_MS);
}

export class EarlyScripts {
  private readonly own = new Map<string, string[]>();

  constructor() {
    if (users++ > 0) return;
    browser.webRequest.onBeforeRequest.addListener(otherBegan, DOCUMENTS, ["blocking"]);
    for (const event of ["onCompleted", "onErrorOccurred"] as const)
      browser.webRequest[event].addListener(otherEnded, DOCUMENTS);
  }

  async before(requestId: string, url: string): Promise<void> {
    const page = patternOf(url);
    if (personsLoads.values().some((loading) => loading === page)) return;
    const id = `early-${Date.now()}-${++last}`;
    this.own.set(requestId, [...(this.own.get(requestId) ?? []), id]);
    const script = {
      id,
      // A pattern is matched against the fragment too.
      matches: [page, `${page}#*`],
      js: ["companion.js"],
      runAt: "document_start" as const,
      world: "MAIN" as const,
      allFrames: true,
      persistAcrossSessions: false,
    };
    const done = atMost(REGISTER_MS, chrome.scripting.registerContentScripts([script]).catch(ignoreRefusal));
    registered.set(id, { page, done });
    await done;
  }

  after(requestId: string): void {
    const ids = this.own.get(requestId);
    this.own.delete(requestId);
    if (ids) setTimeout(() => unregister(ids), LINGER_MS);
  }

  clear(): void {
    void unregister([...this.own.values()].flat());
    this.own.clear();
    // Scripts that linger must still give way.
    setTimeout(() => {
      if (--users > 0) return;
      browser.webRequest.onBeforeRequest.removeListener(otherBegan);
      for (const event of ["onCompleted", "onErrorOccurred"] as const)
        browser.webRequest[event].removeListener(otherEnded);
      personsLoads.clear();
    }, LINGER_MS);
  }
}
