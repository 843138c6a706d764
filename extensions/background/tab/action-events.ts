import type { Notice } from "../../page/input/input-monitor.ts";
import type { Dialog } from "../../protocol.gen.ts";
import type { DialogAnswer } from "../../shared/input-steps.ts";
import type { Tab } from "./tab.ts";

/** Chrome names the error; Firefox gives its number. */
export function wasAborted(error = ""): boolean {
  return /ABORTED|2152398850/.test(error);
}

/** What a tab did while one action was under way. */
export class ActionEvents {
  readonly notices: Notice[] = [];
  /** Requests that began meanwhile and have not ended. */
  readonly requests = new Set<string>();
  requestsBegun = 0;
  /** The addresses of documents and files asked for, by which a download is recognised as this tab's. */
  readonly urls = new Set<string>();
  /** The request for the main frame's next document. */
  document: { id: string; url: string; status?: number; error?: string } | undefined;
  began = false;
  committed = false;
  sameDocument = false;
  navigationError: string | undefined;
  /** An address outside the allowed sites that the tab tried to load. */
  refused: string | undefined;
  /** Whether a preset stopped the main document. */
  filtered = false;
  dialog: Dialog | undefined;
  expectsPopup = false;
  popupBlocked = false;
  popup: Tab | undefined;
  expectsDownload = false;
  requestedDownload: number | undefined;
  /** A download of data made in some page. It can begin before this tab's page has said that it expects one. */
  pageMadeDownload: number | undefined;

  /** `answer` is how dialogs are answered in advance. */
  constructor(readonly answer: DialogAnswer | undefined) {}

  get downloadId(): number | undefined {
    return this.requestedDownload ?? (this.expectsDownload ? this.pageMadeDownload : undefined);
  }

  heard(...types: string[]): boolean {
    return this.notices.some((notice) => "heard" in notice && types.includes(notice.heard));
  }

  get sawChooser(): boolean {
    return this.notices.some((notice) => "chooser" in notice);
  }
}
