// What a tab did while one action was under way. The browser's events come in by the methods of the first half; the
// action waits on the questions of the second.

import type { Mishap, Notice } from "../../page/input/input-monitor.ts";
import type { Dialog } from "../../protocol.gen.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import type { Tab } from "./tab.ts";

export interface Request {
  id: string;
  url: string;
  /** `data` is what a script asked for, whose answer may change the page. */
  kind: "main document" | "document" | "data" | "other";
}

export class ActionEvents {
  private readonly notices: Notice[] = [];
  /** Requests that began meanwhile and have not ended. */
  private readonly openRequests = new Set<string>();
  private requestCount = 0;
  /** The addresses of documents and files asked for, by which a download is recognised as this tab's. */
  private readonly urls = new Set<string>();
  /** The request for the main frame's next document. */
  private document: { id: string; url: string; status?: number; error?: string } | undefined;
  private readonly navigation: {
    began?: true;
    committed?: true;
    sameDocument?: true;
    filtered?: true;
    error?: string;
    /** An address outside the allowed sites that the tab tried to load. */
    refused?: string;
  } = {};
  private readonly opening: { expected?: true; blocked?: boolean; tab?: Tab } = {};
  /** A download of data made in some page can begin before this tab's page has said that it expects one. */
  private readonly download: { expected?: true; requested?: number; madeInPage?: number } = {};
  private lastDialog: Dialog | undefined;

  /** `answer` is how dialogs are answered in advance. */
  constructor(
    readonly answer: DialogAnswer | undefined,
    private readonly isAllowed: (url: string) => boolean,
    private readonly changed: () => void,
  ) {}

  // Events

  noticed(notice: Notice): void {
    this.notices.push(notice);
    this.changed();
  }

  requestBegan({ id, url, kind }: Request): void {
    if (kind === "other") return;
    this.openRequests.add(id);
    this.requestCount++;
    this.urls.add(url);
    if (kind === "main document") this.document = { id, url };
    // A frame of the next page is not the action's doing, and may be heard of before that page's arrival.
    if (kind === "main document" || (kind === "document" && !this.hasNewDocument && !this.document))
      this.headedFor(url);
    this.changed();
  }

  responseBegan(id: string, status: number, kind?: "endless" | "attachment"): void {
    if (this.document?.id === id) this.document.status = status;
    if (kind === "attachment" && this.openRequests.has(id)) this.download.expected = true;
    if (kind === "endless") this.openRequests.delete(id);
    this.changed();
  }

  requestEnded(id: string, error?: string): void {
    if (this.document?.id === id) this.document.error = error;
    this.openRequests.delete(id);
    this.changed();
  }

  /** The page has asked to go elsewhere, which the browser has yet to begin. */
  navigationRequested(): void {
    this.navigation.began = true;
    this.changed();
  }

  navigationBegan(url: string): void {
    this.navigation.error = undefined;
    this.headedFor(url);
    this.navigationRequested();
  }

  navigationCommitted(): void {
    this.navigation.committed = true;
    this.changed();
  }

  movedWithinDocument(): void {
    this.navigation.sameDocument = true;
    this.changed();
  }

  navigationFailed(error: string): void {
    this.navigation.error = error;
    this.changed();
  }

  /** A preset stopped the main document. */
  navigationFiltered(): void {
    this.navigation.filtered = true;
    this.changed();
  }

  dialogOpened(dialog: Dialog): void {
    this.lastDialog = dialog;
    this.changed();
  }

  popupExpected(): void {
    this.opening.expected = true;
    this.changed();
  }

  popupOpened(tab: Tab): void {
    Object.assign(this.opening, { tab, blocked: false });
    this.changed();
  }

  popupBlocked(): void {
    this.opening.blocked = true;
    this.changed();
  }

  /** A popup has set out for an address, which may turn out to be a download. */
  popupRequested(url: string): void {
    this.urls.add(url);
  }

  /** omw has closed a popup, or has not opened it. */
  popupRefused(url: string): void {
    this.headedFor(url);
    this.popupBlocked();
  }

  downloadExpected(url?: string): void {
    if (url) this.urls.add(url);
    this.download.expected = true;
    this.changed();
  }

  /** The browser began a download, which may be any tab's. */
  downloadCreated({ id, url, finalUrl }: { id: number; url: string; finalUrl: string }): void {
    if (this.urls.has(url) || this.urls.has(finalUrl)) this.download.requested ??= id;
    else if (/^(blob|data):/.test(url)) this.download.madeInPage ??= id;
    this.changed();
  }

  private headedFor(url: string): void {
    this.urls.add(url);
    if (!this.isAllowed(url)) this.navigation.refused = url;
  }

  // Input

  heard(...types: string[]): boolean {
    return this.notices.some((notice) => "heard" in notice && types.includes(notice.heard));
  }

  get sawChooser(): boolean {
    return this.notices.some((notice) => "chooser" in notice);
  }

  /** What kept a press from its element, if anything did. */
  get mishap(): Mishap | undefined {
    return this.notices.find((notice) => "mishap" in notice);
  }

  /** Whether a press was not sent because it would have missed. Forgets that, since the next aim starts afresh. */
  takeUnsentPress(): boolean {
    const at = this.notices.findIndex((notice) => "mishap" in notice && notice.mishap === "unsent");
    return at >= 0 && this.notices.splice(at, 1).length > 0;
  }

  // Requests

  get requestsBegun(): number {
    return this.requestCount;
  }

  get hasOpenRequests(): boolean {
    return this.openRequests.size > 0;
  }

  /** Whether the page waits for anything besides its own document. */
  get isFetchingContent(): boolean {
    return [...this.openRequests].some((id) => id !== this.document?.id);
  }

  // Navigation

  get isNavigationBegun(): boolean {
    return this.navigation.began === true;
  }

  get documentUrl(): string | undefined {
    return this.document?.url;
  }

  get status(): number | undefined {
    return this.document?.status;
  }

  get hasNewDocument(): boolean {
    return this.navigation.committed === true;
  }

  get hasMoved(): boolean {
    return this.hasNewDocument || this.navigation.sameDocument === true;
  }

  /** Whether a preset kept the tab where it was. */
  get wasFiltered(): boolean {
    return this.navigation.filtered === true && !this.hasNewDocument;
  }

  get refusedUrl(): string | undefined {
    return this.navigation.refused;
  }

  /** Whether an input has led away from the page: to a document, a download or a refusal. */
  get hasLeft(): boolean {
    return this.hasNewDocument || this.downloadId !== undefined || this.refusedUrl !== undefined || this.wasFiltered;
  }

  /** Whether a navigation that an input began needs no more waiting for. */
  get isNavigationOver(): boolean {
    return this.hasLeft || this.hasMoved || (this.navigation.error !== undefined && !this.download.expected);
  }

  /** Whether a navigation that omw began has come to one of its good ends. */
  get hasArrived(): boolean {
    const stayed = this.lastDialog?.type === "beforeunload" && this.answer?.accept === false;
    // The page being left may push a state of its own while the next one is fetched.
    const movedWithin = this.hasMoved && this.document === undefined;
    return this.hasNewDocument || movedWithin || this.downloadId !== undefined || stayed || this.wasFiltered;
  }

  /** Why the next document will not come, as far as is known now. */
  get failure(): string | undefined {
    const { id = "", status, error } = this.document ?? {};
    if (status === 204 || status === 205) return `the server answered ${status}, which has no page`;
    return error ?? (this.openRequests.has(id) ? undefined : this.navigation.error);
  }

  /** The browser's own error for the navigation, whether or not a document came after it. */
  get navigationError(): string | undefined {
    return this.navigation.error && (this.document?.error ?? this.navigation.error);
  }

  // What else the action set off

  get dialog(): Dialog | undefined {
    return this.lastDialog;
  }

  get expectsPopup(): boolean {
    return this.opening.expected === true;
  }

  get popup(): Tab | undefined {
    return this.opening.tab;
  }

  get wasPopupBlocked(): boolean {
    return this.opening.blocked === true;
  }

  get expectsDownload(): boolean {
    return this.download.expected === true;
  }

  get downloadId(): number | undefined {
    const { expected, requested, madeInPage } = this.download;
    return requested ?? (expected ? madeInPage : undefined);
  }
}
