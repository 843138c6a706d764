import type { Navigation } from "../background/tab/driver.ts";
import type { Tab } from "../background/tab/tab.ts";
import { holdsLogged } from "../page/main-world/console.ts";
import type { HistoryEntry } from "../protocol.gen.ts";
import { ignoreUnreachable } from "../shared/failure.ts";
import type { Debugger } from "./debugger.ts";

/** Runs in the page's world. Its answer comes after the page's own listeners for the load event have run. */
const ON_LOAD = `new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve([location.href, document.title, document.contentType, ${holdsLogged.script}]);
  if (document.readyState === "complete") port2.postMessage(0);
  else addEventListener("load", () => port2.postMessage(0), { once: true });
})`;

export class ChromeNavigation implements Navigation {
  /** Whether a page has asked to go elsewhere since `go`. */
  private redirected = false;

  constructor(
    private readonly cdp: Debugger,
    private readonly tab: Tab,
  ) {
    for (const event of ["Page.frameRequestedNavigation", "Page.frameScheduledNavigation"] as const) {
      cdp.on(event, () => {
        this.redirected = true;
      });
    }
  }

  async plainLoad(): Promise<{ url: string; title: string } | undefined> {
    if (!this.cdp.isAttached) return undefined;
    const { result } = await this.cdp.send("Runtime.evaluate", {
      expression: ON_LOAD,
      awaitPromise: true,
      returnByValue: true,
    });
    const [url, title, type, hasLogged]: unknown[] = Array.isArray(result.value) ? result.value : [];
    const isPlain =
      url === this.tab.url && typeof title === "string" && type === "text/html" && !this.redirected && !hasLogged;
    return isPlain ? { url, title } : undefined;
  }

  async go(url: string, _first: boolean, referrer?: string): Promise<void> {
    // Without the debugger a tab can still be sent elsewhere, which is the way out of a page that refuses it.
    if (!this.cdp.isAttached) return void (await chrome.tabs.update(this.tab.id, { url }));
    this.redirected = false;
    const { events } = this.tab;
    const follow = async (): Promise<void> => {
      const { loaderId, errorText } = await this.cdp.send("Page.navigate", { url, referrer });
      // Going to the fragment that is already shown raises no event.
      if (!loaderId && !errorText) events?.movedWithinDocument();
      if (errorText) events?.navigationFailed(errorText);
    };
    follow().catch(ignoreUnreachable);
  }

  wasAborted(error: string): boolean {
    return error.includes("ABORTED");
  }

  /** `tabs.goBack` would skip entries that no person interacted with. */
  async traverse(step: -1 | 1): Promise<boolean> {
    const entries = await this.history();
    const entry = entries[entries.findIndex(({ current }) => current) + step];
    if (entry) await this.cdp.send("Page.navigateToHistoryEntry", { entryId: entry.id });
    return entry !== undefined;
  }

  async entries(): Promise<HistoryEntry[]> {
    return (await this.history()).map(({ url, title, current }) => ({ url, title, current }));
  }

  private async history(): Promise<(HistoryEntry & { id: number })[]> {
    await this.cdp.attach();
    const { entries, currentIndex } = await this.cdp.send("Page.getNavigationHistory");
    return entries
      .map((entry, index) => ({ ...entry, current: index === currentIndex || undefined }))
      .filter(({ url, current }, index) => index > 0 || url !== "about:blank" || current);
  }
}
