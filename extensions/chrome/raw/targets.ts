// Tabs and the browser, as CDP describes them.
import type { Protocol } from "devtools-protocol";
import { driver } from "../../background/tab/driver.ts";
import type { Tab } from "../../background/tab/tab.ts";

export type TargetInfo = Protocol.Target.TargetInfo;

/** Clients expect every page to name a context, and take one that is not listed for the default. */
const DEFAULT_CONTEXT = "default";
const DEFAULT_FILTER: Protocol.Target.TargetFilter = [
  { type: "browser", exclude: true },
  { type: "tab", exclude: true },
  {},
];

export const BROWSER: TargetInfo = {
  targetId: "browser",
  type: "browser",
  title: "",
  url: "",
  attached: true,
  canAccessOpener: false,
};

export async function browserVersion(): Promise<Protocol.Browser.GetVersionResponse> {
  const product = `Chrome/${await driver.version()}`;
  return { protocolVersion: "1.3", product, revision: "", userAgent: navigator.userAgent, jsVersion: "" };
}

/** Leaves out a tab that has closed meanwhile. */
export async function describeTabs(tabs: Tab[]): Promise<Map<Tab, TargetInfo>> {
  const all = await chrome.debugger.getTargets();
  const targetOf = (id: number | undefined): chrome.debugger.TargetInfo | undefined =>
    all.find(({ tabId, type }) => type === "page" && id !== undefined && tabId === id);
  const described = new Map<Tab, TargetInfo>();
  for (const tab of tabs) {
    const target = targetOf(tab.id);
    if (!target) continue;
    described.set(tab, {
      targetId: target.id,
      type: "page",
      title: target.title,
      url: target.url || tab.url,
      attached: false,
      canAccessOpener: false,
      openerId: targetOf(tab.openerId)?.id,
      browserContextId: DEFAULT_CONTEXT,
    });
  }
  return described;
}

/** Chrome has a target of type `tab` around each page, through which Puppeteer reaches it. */
export function tabAround(page: TargetInfo): TargetInfo {
  return { ...page, type: "tab", targetId: `tab-${page.targetId}`, openerId: undefined };
}

export function passes({ type }: TargetInfo, filter = DEFAULT_FILTER): boolean {
  const entry = filter.find((each) => (each.type ?? type) === type);
  return entry !== undefined && !entry.exclude;
}
