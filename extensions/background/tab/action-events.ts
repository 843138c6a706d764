// What a tab did while one action was under way. The browser's events come in by the methods of the first half; the
// action waits on the questions of the second.

import type { Notice } from "../../page/input/input-monitor.ts";
import type { Dialog } from "../../protocol.gen.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import { ActionErrors } from "../logs/action-errors.ts";
import { ActionNotices } from "./action-notices.ts";
import { ActionRequests, type DownloadItem, type Request } from "./action-requests.ts";
import type { Tab } from "./tab.ts";

type Place = "tab" | "popup" | "frame";

export class ActionEvents {
  readonly notices = new ActionNotices();
  readonly requests = new ActionRequests();
  readonly errors = new ActionErrors();
  /** Why a route could not answer a request, which was stopped instead. */
  unroutable: string | undefined;
  /** The request for the main frame's next document. */
  private document: { id: string; url: string; status?: number; error?: string; isChallenged?: true } | undefined;
  private readonly navigation: {
    began?: true;
    committed?: true;
    sameDocument?: true;
    filtered?: true;
    wantsPassword?: true;
    error?: string;
  } = {};
  /** The addresses outside the allowed sites that the action tried to load, by where they would have opened. */
  private readonly refused: Partial<Record<Place, string>> = {};
  private readonly opening: { expected?: true; isComing?: true; blocked?: boolean; url?: string; tab?: Tab } = {};
  private isDownloadExpected = false;
  private isAnswerUsed = false;
  private lastDialog: Dialog | undefined;

  /** `answer` is how dialogs are answered in advance. */
  constructor(
    readonly answer: DialogAnswer | undefined,
    private readonly isAllowed: (url: string, inFrame: boolean) => boolean,
    private readonly changed: () => void,
  ) {}

  // Events

  noticed(notice: Notice): void {
    if ("began" in notice && !this.notices.hasBegun) this.errors.restart();
    if ("saving" in notice) this.requests.mayDownload(notice.saving);
    this.notices.add(notice);
    this.changed();
  }

  requestBegan(request: Request): void {
    const { id, url, kind } = request;
    if (kind !== "main document") this.errors.began(id, request.method, url);
    if (kind === "other") return;
    this.requests.began(request);
    if (kind === "main document") this.document = { id, url };
    // A frame of the next page is not the action's doing, and may be heard of before that page's arrival.
    if (kind === "main document" || (kind === "document" && !this.hasNewDocument && !this.document))
      this.headedFor(url, kind === "document" ? "frame" : "tab");
    this.changed();
  }

  responseBegan(id: string, status: number, kind?: "endless" | "attachment"): void {
    if (this.document?.id === id) this.document.status = status;
    this.errors.answered(id, status);
    if (kind === "attachment" && this.requests.isOpen(id)) this.isDownloadExpected = true;
    if (kind === "endless") this.requests.ended(id);
    this.changed();
  }

  requestEnded(id: string, error?: string): void {
    if (this.document?.id === id) this.document.error = error;
    this.errors.ended(id, error);
    this.requests.ended(id);
    this.changed();
  }

  /** The page has asked to go elsewhere, which the browser has yet to begin. */
  navigationRequested(): void {
    this.navigation.began = true;
    this.changed();
  }

  navigationBegan(url: string): void {
    this.navigation.error = undefined;
    this.headedFor(url, "tab");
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

  /** The browser is asking the person for the HTTP password of the next document. */
  passwordAsked(): void {
    this.navigation.wantsPassword = true;
    this.changed();
  }

  /** The server asked for a password. The browser may have one, and then asks nobody. */
  challenged(id: string): void {
    if (this.document?.id === id) this.document.isChallenged = true;
  }

  /** An answer given in advance is for one dialog. After it, only an alert, which asks nothing, is closed unasked. */
  takeAnswer({ type }: Dialog): DialogAnswer | undefined {
    const answer = this.isAnswerUsed && type !== "alert" ? undefined : this.answer;
    this.isAnswerUsed = true;
    return answer;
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

  popupBlocked(url?: string): void {
    Object.assign(this.opening, { blocked: true, url });
    this.changed();
  }

  /** A popup has set out for an address, which may turn out to be a download. */
  popupRequested(url: string): void {
    this.opening.isComing = true;
    this.requests.mayDownload(url);
  }

  /** omw has closed a popup, or has not opened it. */
  popupRefused(url: string): void {
    this.headedFor(url, "popup");
    this.popupBlocked();
  }

  downloadExpected(url?: string): void {
    if (url) this.requests.aboutToDownload(url);
    this.isDownloadExpected = true;
    this.changed();
  }

  /** The browser began a download, which may be any tab's. */
  downloadCreated(item: DownloadItem, isOwn: boolean): void {
    this.requests.downloadCreated(item, isOwn);
    this.changed();
  }

  private headedFor(url: string, place: Place): void {
    this.requests.mayDownload(url);
    if (!this.isAllowed(url, place === "frame")) this.refused[place] = url;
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

  get wantsPassword(): boolean {
    const { isChallenged, status, error } = this.document ?? {};
    const wasRefused =
      isChallenged && (status === 401 || status === 407) && (error !== undefined || this.hasNewDocument);
    return this.navigation.wantsPassword === true || wasRefused === true;
  }

  /** A frame's refusal may be an input's doing. It is never a navigation's, though it may be heard of during one. */
  get refusedPageOrFrame(): string | undefined {
    return this.refusedPage ?? this.refused.frame;
  }

  get refusedPage(): string | undefined {
    return this.refused.tab ?? this.refused.popup;
  }

  /** Whether the browser has told of a refused navigation, but not yet of its request. */
  get isRefusedRequestDue(): boolean {
    return this.refused.tab !== undefined && this.document === undefined;
  }

  /** Whether an input has led away from the page: to a document, a download or a refusal. */
  get hasLeft(): boolean {
    return this.hasNavigationEnded || this.refusedPageOrFrame !== undefined;
  }

  private get hasNavigationEnded(): boolean {
    return this.hasNewDocument || this.downloadId !== undefined || this.refusedPage !== undefined || this.wasFiltered;
  }

  /** Whether a navigation that an input began needs no more waiting for. */
  get isNavigationOver(): boolean {
    // The page being left may push a state of its own while the next one is fetched.
    const movedWithin = this.hasMoved && !this.requests.isOpen(this.document?.id ?? "");
    return (
      this.hasNavigationEnded ||
      movedWithin ||
      this.wantsPassword ||
      (this.navigation.error !== undefined && !this.isDownloadExpected)
    );
  }

  /** Whether a navigation that omw began has come to one of its good ends. */
  get hasArrived(): boolean {
    const stayed = this.lastDialog?.type === "beforeunload" && this.answer?.accept === false;
    // The page being left may push a state of its own while the next one is fetched.
    const movedWithin = this.hasMoved && this.document === undefined;
    return (
      this.hasNewDocument ||
      movedWithin ||
      this.downloadId !== undefined ||
      stayed ||
      this.wasFiltered ||
      this.wantsPassword
    );
  }

  /** Why the next document will not come, as far as is known now. */
  get failure(): string | undefined {
    const { id = "", status, error } = this.document ?? {};
    if (status === 204 || status === 205) return `the server answered ${status}, which has no page`;
    return error ?? (this.requests.isOpen(id) ? undefined : this.navigation.error);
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

  get isPopupComing(): boolean {
    return this.opening.isComing === true;
  }

  /** The address of a popup that the browser blocked. */
  get blockedPopupUrl(): string | undefined {
    return this.opening.blocked ? this.opening.url : undefined;
  }

  get wasPopupBlocked(): boolean {
    return this.opening.blocked === true;
  }

  get expectsDownload(): boolean {
    return this.isDownloadExpected;
  }

  get downloadId(): number | undefined {
    return this.requests.downloadId;
  }
}
