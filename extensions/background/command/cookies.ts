// The cookies of one tab's address, in the store that the tab uses: a container's or a private window's too.

import type { Cookie, NewCookie } from "../../protocol.gen.ts";
import { Failure, messageOf } from "../../shared/failure.ts";
import { isWebUrl } from "../../shared/urls.ts";
import { driver } from "../tab/driver.ts";
import type { Tab } from "../tab/tab.ts";
import { whereIs } from "./navigation.ts";

export class CookieJar {
  private constructor(
    private readonly url: string,
    private readonly lookupUrl: string,
    private readonly storeId: string | undefined,
  ) {}

  static async of(tab: Tab): Promise<CookieJar> {
    const { url } = await whereIs(tab);
    if (!isWebUrl(url) || !(await chrome.permissions.contains({ origins: [`*://${new URL(url).hostname}/*`] }))) {
      throw new Failure("restricted_tab", "the tab shows no web page that omw has access to", "navigate to one");
    }
    const stores = await chrome.cookies.getAllCookieStores();
    // Browsers count the local machine as secure, but Firefox's cookies API does not.
    const address = url.replace(/^http:(?=\/\/(([^/]+\.)?localhost|127\.[\d.]+|\[::1\])[:/])/, "https:");
    return new CookieJar(url, address, stores.find(({ tabIds }) => tabIds.includes(tab.id))?.id);
  }

  private all(): Promise<chrome.cookies.Cookie[]> {
    // An empty partition key matches every partition, and no partition.
    return chrome.cookies.getAll({
      url: this.lookupUrl,
      storeId: this.storeId,
      partitionKey: {},
      ...driver.cookieScope,
    });
  }

  async list(withValues: boolean): Promise<Cookie[]> {
    return (await this.all())
      .map(({ name, value, domain, path, secure, httpOnly, sameSite, expirationDate, partitionKey }) => ({
        name,
        value: withValues ? value : undefined,
        domain,
        path,
        secure,
        httpOnly,
        sameSite,
        expirationDate,
        partitioned: Boolean(partitionKey?.topLevelSite) || undefined,
      }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  async set({ sameSite, path = "/", ...cookie }: NewCookie): Promise<void> {
    const details = {
      ...cookie,
      path,
      sameSite: sameSite === "none" ? "no_restriction" : sameSite,
      url: this.url,
      storeId: this.storeId,
    } as const;
    await chrome.cookies.set(details).catch((error) => {
      throw new Failure(
        "invalid_args",
        `the browser refused the cookie: ${messageOf(error)}`,
        "check its domain, and secure with sameSite none",
      );
    });
  }

  /** Removes the cookies of that name, or all of them. */
  async remove(name?: string): Promise<void> {
    for (const cookie of await this.all()) {
      if (name !== undefined && cookie.name !== name) continue;
      const { storeId, partitionKey } = cookie;
      await chrome.cookies.remove({
        url: this.lookupUrl,
        name: cookie.name,
        storeId,
        ...(partitionKey && { partitionKey }),
      });
    }
  }
}
