// One CDP client: the tabs that it holds, from its arrival to its end.

import { blankLoaded, closeTab, fallBack, openTab, releaseTab } from "../../background/command/tab-strip.ts";
import { actionIn } from "../../background/person/activity.ts";
import { stoppedByPerson } from "../../background/sessions/registry.ts";
import type { RawClient } from "../../background/tab/raw-cdp.ts";
import type { Session } from "../../background/tab/session.ts";
import type { Tab } from "../../background/tab/tab.ts";
import { Failure, ignoreRefusal, messageOf } from "../../shared/failure.ts";
import { perform } from "./commands.ts";
import type { Params } from "./guard.ts";
import { Loan } from "./loan.ts";
import { Presentation, type Target } from "./presentation.ts";
import { describeTabs } from "./targets.ts";

export interface Wire {
  write(message: object): void;
  close(why: string): void;
}

interface Request {
  id: number;
  method: string;
  params?: Params;
  sessionId?: string;
}

/** What a client may have sent and not yet had answered. */
const UNANSWERED = { commands: 10_000, characters: 128 << 20 };
/** How long after a client's input or script a popup is taken for its doing. */
const ACTING_MS = 1000;
const ACTS = /^(Input\.|Runtime\.(evaluate|callFunctionOn)$)/;
const OPEN_MS = 30_000;

export class Client implements RawClient {
  readonly shown: Presentation;
  private readonly loans = new Map<Tab, { loan: Loan; shown: Promise<void>; actedAt?: number }>();
  private readonly ending = new AbortController();
  private readonly ready: Promise<unknown>;
  private readonly unanswered = { commands: 0, characters: 0 };

  /** Takes one tab, or without `tabId` the whole session. Throws if they are not free. */
  constructor(
    private readonly session: Session,
    private readonly tabId: number | undefined,
    private readonly wire: Wire,
  ) {
    if (session.stopped) throw stoppedByPerson();
    if (tabId === undefined) session.requireNoClient();
    const tabs = (tabId === undefined ? [...session.tabs.keys()] : [tabId]).map((id) => session.tab(id));
    for (const tab of tabs) {
      tab.requireNoDialog();
      const action = actionIn(tab);
      if (action) throw new Failure("tab_busy", `${action} is running in tab ${tab.id}`, "wait for its end");
    }
    this.shown = new Presentation((message) => this.write(message));
    session.clients.add(this);
    chrome.tabs.onUpdated.addListener(this.onUpdated);
    for (const tab of tabs) this.joined(tab);
    this.ready = this.begin().catch((error) => this.end(protocolError(error).message.slice(0, 100)));
  }

  private async begin(): Promise<void> {
    await Promise.all(this.loans.values().map(({ shown }) => shown));
    if (this.isWhole) return this.shown.begin();
    const [{ loan } = {}] = this.loans.values();
    const page = this.shown.pageOf(loan);
    if (!page) throw new Error("the tab was closed");
    await loan?.attach();
    this.shown.begin(page);
  }

  get isWhole(): boolean {
    return this.tabId === undefined;
  }

  holds(tabId: number): boolean {
    return this.isWhole || tabId === this.tabId;
  }

  isActingIn(tab: Tab): boolean {
    return performance.now() - (this.loans.get(tab)?.actedAt ?? -ACTING_MS) < ACTING_MS;
  }

  joined(tab: Tab): void {
    if (!this.holds(tab.id)) return;
    const loan: Loan = new Loan(tab, {
      hear: (method, params, child) => this.shown.hear(loan, method, params, child),
      lost: (byPerson) => (byPerson ? this.end("the person cancelled debugging") : this.hide(loan)),
    });
    this.loans.set(tab, { loan, shown: this.show(loan).catch(ignoreRefusal) });
  }

  private async show(loan: Loan): Promise<void> {
    const { tab } = loan;
    // By then, whoever opened the tab has said what it is.
    await Promise.resolve();
    if (tab.location.isFresh && tab.openerId === undefined) await blankLoaded(tab);
    const info = (await describeTabs([tab])).get(tab);
    if (info && this.loans.has(tab)) await this.shown.addPage(loan, info);
  }

  private hide(loan: Loan): void {
    this.shown.removeAll(loan);
    if (!this.isWhole) this.end("the tab was closed or released");
  }

  left(tab: Tab): Promise<void> | undefined {
    const { loan } = this.loans.get(tab) ?? {};
    this.loans.delete(tab);
    if (loan) this.hide(loan);
    return loan?.giveBack();
  }

  end(why: string): void {
    if (this.ending.signal.aborted) return;
    this.ending.abort();
    this.session.clients.delete(this);
    chrome.tabs.onUpdated.removeListener(this.onUpdated);
    for (const { loan } of this.loans.values()) void loan.giveBack();
    this.loans.clear();
    this.wire.close(why);
  }

  private readonly onUpdated = (tabId: number, _: unknown, { url, title = "" }: chrome.tabs.Tab): void => {
    for (const target of this.shown.targets.values()) {
      const { loan, child, info } = target;
      if (loan?.tab.id === tabId && !child && url && (url !== info.url || title !== info.title))
        this.shown.change(target, { url, title });
    }
  };

  async openPage(): Promise<Target> {
    if (!this.isWhole) throw new Error("a client of one tab opens no others: connect to /devtools/browser");
    const finished = AbortSignal.any([this.ending.signal, AbortSignal.timeout(OPEN_MS)]);
    const tab = await openTab({ session: this.session, finished, overdue: new Failure("busy", "no tab is free") });
    const { loan, shown } = this.loans.get(tab) ?? {};
    await shown;
    const page = this.shown.pageOf(loan);
    if (!page) throw new Error("the new tab was closed");
    return page;
  }

  /** A borrowed tab, and one that the person has seen and that asks to stay, go back to the person instead. */
  async closePage({ tab }: Loan): Promise<void> {
    const held = this.loans.get(tab);
    this.loans.delete(tab);
    await held?.loan.giveBack();
    if (tab.borrowed || (await closeTab(tab, ({ attention }) => attention.level === "none")) !== true)
      await releaseTab(tab);
    fallBack(this.session);
    if (held) this.hide(held.loan);
  }

  receive(text: string): void {
    const { unanswered } = this;
    unanswered.commands++;
    unanswered.characters += text.length;
    if (unanswered.commands > UNANSWERED.commands || unanswered.characters > UNANSWERED.characters)
      this.end("the client sends more than the browser can answer");
    void this.answer(text).finally(() => {
      unanswered.commands--;
      unanswered.characters -= text.length;
    });
  }

  private async answer(text: string): Promise<void> {
    const request = parse(text);
    if (!request) return this.write({ error: { code: -32600, message: "A message needs an id and a method" } });
    const { id, method, params, sessionId } = request;
    await this.ready;
    if (this.ending.signal.aborted) return;
    const channel = this.shown.channels.get(sessionId);
    if (!channel) return this.write({ id, error: { code: -32001, message: "Session with given id not found." } });
    const held = channel.target.loan && this.loans.get(channel.target.loan.tab);
    if (held && ACTS.test(method)) held.actedAt = performance.now();
    try {
      this.write({ id, sessionId, result: await perform(this, channel, method, params ?? {}) });
    } catch (error) {
      this.write({ id, sessionId, error: protocolError(error) });
    }
    if (method === "Browser.close") this.end("the client closed its browser");
  }

  private write(message: object): void {
    if (!this.ending.signal.aborted) this.wire.write(message);
  }
}

function parse(text: string): Request | undefined {
  try {
    const request: Request = JSON.parse(text);
    const isValid = Number.isInteger(request.id) && typeof request.method === "string";
    return isValid ? { ...request, sessionId: request.sessionId || undefined } : undefined;
  } catch {
    return undefined;
  }
}

/** `chrome.debugger` gives the protocol's error as the text of its own. */
function protocolError(error: unknown): { code: number; message: string } {
  const message = messageOf(error);
  return message.startsWith('{"code"') ? JSON.parse(message) : { code: -32000, message };
}
