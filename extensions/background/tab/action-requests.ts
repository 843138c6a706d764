// The requests that a tab made while one action was under way, and the download that one of them became.

export interface Request {
  id: string;
  method: string;
  url: string;
  /** `data` is what a script asked for, whose answer may change the page. */
  kind: "main document" | "document" | "data" | "other";
  isOfMainFrame: boolean;
}

export interface DownloadItem {
  id: number;
  url: string;
  finalUrl?: string;
}

/** Data that is made in a page can have an address of any length. */
const ADDRESS_LENGTH = 200;

export class ActionRequests {
  private readonly begun = new Map<string, Request & { isOpen: boolean }>();
  /** The addresses that may become a download, each with when the browser was about to begin that. */
  private readonly addresses = new Map<string, number>();
  /** A download of data made in some page can begin before that page has said that it is its own. */
  private readonly madeInPages: DownloadItem[] = [];
  private claimed: number | undefined;

  began(request: Request): void {
    this.begun.set(request.id, { ...request, isOpen: true });
    this.mayDownload(request.url);
  }

  ended(id: string): void {
    Object.assign(this.begun.get(id) ?? {}, { isOpen: false });
  }

  isOpen(id: string): boolean {
    return this.begun.get(id)?.isOpen === true;
  }

  /**
   * Counts them without the page's own document, and without those that the page made for reasons of its own. `steps`
   * grows when one begins or ends.
   */
  apartFrom(unrelated: string[], withFrames: boolean): { open: number; steps: number } {
    const counted = [...this.begun.values()].filter(
      ({ url, kind, isOfMainFrame }) =>
        kind !== "main document" && (withFrames || isOfMainFrame || kind === "document") && !unrelated.includes(url),
    );
    const open = counted.filter(({ isOpen }) => isOpen).length;
    return { open, steps: 2 * counted.length - open };
  }

  mayDownload(url: string): void {
    if (!this.addresses.has(keyOf(url))) this.addresses.set(keyOf(url), Number.MAX_VALUE);
  }

  aboutToDownload(url: string): void {
    this.addresses.set(keyOf(url), performance.now());
  }

  /** Of several tabs that asked for a download's address, it belongs to the one with the lowest claim. */
  claimTo({ url, finalUrl = url }: DownloadItem): number | undefined {
    return this.claimed === undefined
      ? (this.addresses.get(keyOf(finalUrl)) ?? this.addresses.get(keyOf(url)))
      : undefined;
  }

  downloadCreated(item: DownloadItem, isOwn: boolean): void {
    if (isOwn) this.claimed = item.id;
    else if (/^(blob|data):/.test(item.url)) this.madeInPages.push(item);
  }

  get downloadId(): number | undefined {
    return this.claimed ?? this.madeInPages.find(({ url }) => this.addresses.has(keyOf(url)))?.id;
  }
}

function keyOf(url: string): string {
  return /^(blob|data):/.test(url) ? url.slice(0, ADDRESS_LENGTH) : url;
}
