// Where a tab's main frame is, and whether it is on its way elsewhere.

import { withoutFragment } from "../../shared/urls.ts";

export interface Whereabouts {
  url: string;
  /** It still shows the blank page that it was opened with. */
  fresh: boolean;
  /** The browser has unloaded it to save memory. */
  discarded: boolean;
  /** Its page's process has ended, and it has no new page yet. */
  crashed: boolean;
}

export interface DocumentRequest {
  url: string;
  method: string;
  contentType?: string;
}

export class TabLocation {
  private state: Whereabouts;
  private navigating = false;
  private steps = 0;
  private readonly times = { requested: 0, shown: 0 };
  private requested: DocumentRequest | undefined;
  private shown: DocumentRequest | undefined;

  constructor(
    start: Whereabouts,
    private readonly onCrashOrRecovery: () => void,
  ) {
    this.state = start;
  }

  get url(): string {
    return this.state.url;
  }

  get isFresh(): boolean {
    return this.state.fresh;
  }

  get isDiscarded(): boolean {
    return this.state.discarded;
  }

  get hasCrashed(): boolean {
    return this.state.crashed;
  }

  /** Whether the main frame has set out for another document and not yet arrived. */
  get isNavigating(): boolean {
    return this.navigating;
  }

  /** Grows when a navigation begins or commits. */
  get navigations(): number {
    return this.steps;
  }

  /** How the document was fetched, if that was while the session held the tab. */
  get request(): DocumentRequest | undefined {
    return this.shown;
  }

  /** When the request for the present document was made. */
  get requestedAtMs(): number {
    return this.times.shown;
  }

  documentRequested(request: DocumentRequest): void {
    this.times.requested = Date.now();
    this.requested = request;
  }

  navigationBegan(): void {
    this.navigating = true;
    this.steps++;
  }

  committed(url: string): void {
    const { crashed } = this.state;
    // A request may have ended in a download, and a page from the history needs none.
    this.shown =
      this.requested && withoutFragment(this.requested.url) === withoutFragment(url) ? this.requested : undefined;
    this.requested = undefined;
    this.times.shown = this.times.requested;
    this.state = { url, fresh: false, discarded: false, crashed: false };
    this.navigating = false;
    this.steps++;
    if (crashed) this.onCrashOrRecovery();
  }

  movedWithinDocument(url: string): void {
    this.state.url = url;
    this.navigating = false;
  }

  navigationFailed(): void {
    this.navigating = false;
  }

  discarded(): void {
    this.state.discarded = true;
  }

  crashed(): void {
    this.state.crashed = true;
    this.navigating = false;
    this.onCrashOrRecovery();
  }
}
