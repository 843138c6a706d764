// Gets the hooks into a document ahead of its own scripts. Firefox cannot register a script for one tab, so one is
// registered for the document's exact address while its request is held back, and removed when the request is over.
import { ignoreRefusal } from "../shared/failure.ts";
import { atMost } from "../shared/time.ts";

/** The parser starts some time after the last byte has arrived. */
const LINGER_MS = 2000;
/** Firefox waits for every process to confirm a script, and one whose page spins never does. The rest have it by then. */
const REGISTER_MS = 500;

let last = 0;

export class EarlyScripts {
  private readonly registered = new Map<string, string[]>();

  async before(requestId: string, url: string, recording: boolean): Promise<void> {
    const { protocol, hostname, pathname, search } = new URL(url);
    const id = `early-${Date.now()}-${++last}`;
    this.registered.set(requestId, [...(this.registered.get(requestId) ?? []), id]);
    const script = {
      id,
      // A pattern is matched against the fragment too.
      matches: ["", "#*"].map((fragment) => `${protocol}//${hostname}${pathname}${search}${fragment}`),
      js: recording ? ["companion.js", "recorder.js"] : ["companion.js"],
      runAt: "document_start" as const,
      world: "MAIN" as const,
      allFrames: true,
      persistAcrossSessions: false,
    };
    await atMost(REGISTER_MS, chrome.scripting.registerContentScripts([script]).catch(ignoreRefusal));
  }

  after(requestId: string): void {
    const ids = this.registered.get(requestId);
    this.registered.delete(requestId);
    if (ids) setTimeout(() => chrome.scripting.unregisterContentScripts({ ids }).catch(ignoreRefusal), LINGER_MS);
  }

  clear(): void {
    for (const requestId of [...this.registered.keys()]) this.after(requestId);
  }
}
