// The targets that one client is shown, its CDP sessions with them, and the events that go to each.

import type { Protocol } from "devtools-protocol";
import { ignoreRefusal } from "../../shared/failure.ts";
import type { SessionId } from "../debugger.ts";
import type { Params } from "./guard.ts";
import type { Loan } from "./loan.ts";
import { BROWSER, passes, type TargetInfo, tabAround } from "./targets.ts";

export interface Target {
  info: TargetInfo;
  /** Absent for the browser. */
  loan?: Loan;
  /** Chrome's own session, for a cross-site frame or a worker. */
  child?: string;
}

type Wish = { filter?: Protocol.Target.TargetFilter };

/** A CDP session. Chrome gives an extension one attachment to a tab, which all the channels to that page share. */
export interface Channel {
  readonly id: SessionId;
  readonly target: Target;
  readonly parent?: Channel;
  /** The domains that it has enabled. */
  readonly domains: Set<string>;
  discovers?: Wish;
  autoAttaches?: Wish;
}

/** Whether the target is one of Chrome's, which takes commands, and not one that omw plays. */
export function isReal(target: Target): target is Target & { loan: Loan } {
  return target.loan !== undefined && target.info.type !== "tab";
}

export class Presentation {
  readonly targets = new Map<string, Target>();
  readonly channels = new Map<SessionId, Channel>();

  constructor(private readonly write: (message: object) => void) {}

  emit(channel: Channel, method: string, params: object): void {
    this.write({ method, params, sessionId: channel.id });
  }

  /** Makes the channel of the socket itself. */
  begin(target: Target = { info: BROWSER }): void {
    this.channels.set(undefined, { id: undefined, target, domains: new Set() });
  }

  channelsTo(target: Target): Channel[] {
    return [...this.channels.values()].filter((channel) => channel.target === target);
  }

  pageOf(loan: Loan | undefined): Target | undefined {
    return this.targets.values().find((target) => target.loan === loan && isReal(target) && !target.child);
  }

  async addPage(loan: Loan, info: TargetInfo): Promise<void> {
    const added = [tabAround(info), info].map((each) => this.add({ loan, info: each }));
    await Promise.all([...this.channels.values()].map((channel) => this.autoAttach(channel, added)));
  }

  private add(target: Target): Target {
    this.targets.set(target.info.targetId, target);
    this.announce(target, "Target.targetCreated", { targetInfo: target.info });
    return target;
  }

  change(target: Target, change: Partial<TargetInfo>): void {
    Object.assign(target.info, change);
    this.announce(target, "Target.targetInfoChanged", { targetInfo: target.info });
  }

  /** Removes the targets of a tab, innermost first. */
  removeAll(loan: Loan): void {
    for (const target of [...this.targets.values()].reverse()) if (target.loan === loan) this.remove(target);
  }

  private remove(target: Target): void {
    if (!this.targets.delete(target.info.targetId)) return;
    for (const channel of this.channelsTo(target)) this.close(channel);
    this.announce(target, "Target.targetDestroyed", { targetId: target.info.targetId });
  }

  private announce({ info }: Target, method: string, params: object): void {
    for (const channel of this.channels.values())
      if (channel.discovers && passes(info, channel.discovers.filter)) this.emit(channel, method, params);
  }

  /** Attaches a browser's or a tab's channel to what it has asked for. A tab that cannot be attached is passed over. */
  async autoAttach(parent: Channel, candidates = [...this.targets.values()]): Promise<void> {
    const { autoAttaches, target: own } = parent;
    if (!autoAttaches || isReal(own)) return;
    const wanted = candidates.filter(
      (target) =>
        !target.child &&
        passes(target.info, autoAttaches.filter) &&
        (!own.loan || target === this.pageOf(own.loan)) &&
        !this.channelsTo(target).some((channel) => channel.parent === parent),
    );
    await Promise.all(wanted.map((target) => this.attach(parent, target).catch(ignoreRefusal)));
  }

  async attach(parent: Channel, target: Target): Promise<string> {
    const id = crypto.randomUUID();
    // Listed before the wait, so that no second channel is made meanwhile.
    this.channels.set(id, { id, target, parent, domains: new Set() });
    try {
      await target.loan?.attach();
      if (!this.channels.has(id)) throw new Error("No target with given id found");
    } catch (error) {
      this.channels.delete(id);
      throw error;
    }
    target.info.attached = true;
    this.emit(parent, "Target.attachedToTarget", { sessionId: id, targetInfo: target.info, waitingForDebugger: false });
    return id;
  }

  /** Ends a channel and those below it. A tab with none left drops all that the client had set in it. */
  close(channel: Channel): void {
    const { id, parent, target } = channel;
    if (!parent || !this.channels.delete(id)) return;
    for (const other of [...this.channels.values()]) if (other.parent === channel) this.close(other);
    this.emit(parent, "Target.detachedFromTarget", { sessionId: id, targetId: target.info.targetId });
    target.info.attached = this.channelsTo(target).length > 0;
    const { loan } = target;
    if (!loan || this.channels.values().some((other) => other.target.loan === loan)) return;
    for (const other of [...this.targets.values()]) if (other.loan === loan && other.child) this.remove(other);
    if (this.targets.has(target.info.targetId)) void loan.detach();
  }

  /** Passes on an event of Chrome's. */
  hear(loan: Loan, method: string, params: Params, child: SessionId): void {
    const channels = [...this.channels.values()].filter(
      ({ target }) => target.loan === loan && target.child === child && isReal(target),
    );
    const [domain = ""] = method.split(".");
    if (domain === "Target") {
      this.hearOfChild(loan, method, params, channels.find(({ autoAttaches }) => autoAttaches) ?? channels[0]);
      return;
    }
    const enabled = channels.filter(({ domains }) => domains.has(domain));
    for (const channel of enabled.length ? enabled : channels) this.emit(channel, method, params);
  }

  private hearOfChild(loan: Loan, method: string, params: Params, parent: Channel | undefined): void {
    const { sessionId, targetInfo } = params as Partial<Protocol.Target.AttachedToTargetEvent>;
    const known = this.targets.get(targetInfo?.targetId ?? "");
    if (method === "Target.attachedToTarget" && parent && targetInfo) {
      if (known) this.remove(known);
      const target = this.add({ loan, child: sessionId, info: targetInfo });
      this.channels.set(sessionId, { id: sessionId, target, parent, domains: new Set() });
      this.emit(parent, method, params);
    } else if (method === "Target.detachedFromTarget") {
      const gone = this.targets.values().find(({ child }) => child === sessionId);
      if (gone) this.remove(gone);
    } else if (method === "Target.targetInfoChanged" && known?.child && targetInfo) this.change(known, targetInfo);
  }
}
