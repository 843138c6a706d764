import type { ActionName, Actions, CommandMessage, UploadFile } from "../../protocol.gen.ts";
import { Failure } from "../../shared/failure.ts";
import { MASK } from "../../shared/masker.ts";
import { Deadline } from "../../shared/time.ts";
import type { Send } from "../connection/link.ts";
import { stoppedByPerson } from "../sessions/registry.ts";
import { settings } from "../storage/settings.ts";
import { driver } from "../tab/driver.ts";
import type { Session } from "../tab/session.ts";
import type { Tab } from "../tab/tab.ts";

export type Handler<Name extends ActionName> = (
  args: Actions[Name]["args"],
  command: Command,
) => Promise<Actions[Name]["result"]>;
export type Handlers = { [Name in ActionName]: Handler<Name> };

/** Leaves time for a reply to reach the daemon before its own deadline. */
const REPLY_MARGIN_MS = 60;
/** Time to put a result together once a wait has run out. */
const REPORT_MS = 150;
/** Base64 characters in a chunk; a multiple of four, so that each decodes alone. */
const CHUNK = 1 << 19;

/** One action under way. */
export class Command {
  readonly deadline: Deadline;
  readonly files: UploadFile[];
  /** Whether anything that could change the page has been sent to it. */
  dispatched = false;
  /** What to answer if the deadline comes first. */
  overdue = new Failure(
    "outcome_unknown",
    "the page did not answer before the deadline",
    "look at the page before trying again",
  );
  /** The address that it opens or borrows. */
  destination: string | undefined;
  private readonly ending = new AbortController();
  readonly finished = this.ending.signal;
  readonly orphaned: boolean;

  constructor(
    private readonly message: CommandMessage,
    readonly session: Session,
    private readonly send: Send,
  ) {
    this.deadline = new Deadline(message.timeoutMs - Math.min(REPLY_MARGIN_MS, message.timeoutMs / 4));
    this.orphaned = message.orphaned === true;
    this.files = message.files ?? [];
  }

  get action(): ActionName {
    return this.message.action;
  }

  /** Whether the caller gave an argument, which its default otherwise hides. */
  wasGiven(argument: string): boolean {
    return argument in this.message.args;
  }

  /** How long a wait may take and still leave time to report how it ended. */
  timeToWait(reportMs = REPORT_MS): number {
    return this.deadline.left - reportMs;
  }

  /** Once the caller has its answer, whatever is left of the handler must not reach the page. */
  finish(): void {
    this.ending.abort(this.overdue);
  }

  requireWanted(): void {
    this.finished.throwIfAborted();
  }

  /** Call just before anything that could change the page. */
  dispatch(): void {
    this.requireWanted();
    this.dispatched = true;
  }

  requireRunning(): void {
    if (this.session.stopped && !this.orphaned) throw stoppedByPerson();
  }

  /** Call before a request for an address that the caller gave. */
  headFor(url: string): void {
    if (url.includes(encodeURIComponent(MASK)))
      throw new Failure(
        "invalid_args",
        `the address holds ${MASK}, which stands for a secret`,
        "click its link, or use history",
      );
    this.destination = url;
    this.session.access.require(url);
  }

  /** The tab for a page action, able to answer. */
  tab({ tabId }: { tabId?: number }): Tab {
    const tab = this.session.tab(tabId);
    if (driver.grantsPages?.() === false)
      throw new Failure("restricted_tab", "omw's access to all websites is off", "ask the person to turn that on");
    tab.requireAlive();
    tab.requireNoDialog();
    if (tab.location.isDiscarded)
      throw new Failure("restricted_tab", "the browser has unloaded this tab", "wake it with switch_tab");
    this.session.access.require(tab.url);
    return tab;
  }

  get scriptsAllowed(): boolean {
    return settings.allowScripts && driver.grantsScripts();
  }

  requireScripts(what: string): void {
    if (this.scriptsAllowed) return;
    if (driver.lacksScripts) {
      const way =
        "do it with other actions, or use Chrome, a managed Firefox or the temporary add-on that omw setup writes";
      throw new Failure("unsupported", `${what} needs scripts. ${driver.lacksScripts}`, way);
    }
    const hint = "ask the person to turn on Allow scripts in the extension's settings";
    throw new Failure("unsupported", `${what} needs Allow scripts, which is off`, hint);
  }

  /** Sends part of the file that the daemon saves for this command. */
  sendFile(base64: string): void {
    for (let at = 0; at < base64.length; at += CHUNK)
      this.send({ type: "chunk", id: this.message.id, data: base64.slice(at, at + CHUNK) });
  }
}
