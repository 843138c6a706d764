// A client's commands. Those about the browser are answered here, since Chrome lets no extension send them.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { show } from "../../background/person/foreground.ts";
import { ignoreRefusal } from "../../shared/failure.ts";
import type { Client } from "./client.ts";
import { type Params, refused, requireOpenAddress } from "./guard.ts";
import type { Loan } from "./loan.ts";
import { type Channel, isReal, type Target } from "./presentation.ts";
import { BROWSER, browserVersion, passes } from "./targets.ts";

type Commands = ProtocolMapping.Commands;
type Answer<Name extends keyof Commands> = Commands[Name]["returnType"];
type Played = {
  [Name in keyof Commands]?: (
    params: NonNullable<Commands[Name]["paramsType"][0]>,
    client: Client,
    channel: Channel,
  ) => Answer<Name> | Promise<Answer<Name>>;
};

export async function perform(client: Client, channel: Channel, method: string, params: Params): Promise<unknown> {
  const play = Object.hasOwn(played, method) ? played[method as keyof Commands] : undefined;
  if (play) return (await play(params as never, client, channel)) ?? {};
  const { target } = channel;
  if (isReal(target)) return forward(client, channel, target, method, params);
  // Cookies belong to the profile, so any tab can answer for the browser.
  if (/^Storage\.\w+Cookies$/.test(method)) {
    const { loan } = client.shown.targets.values().find(isReal) ?? {};
    if (!loan) throw new Error(`${method} needs an open page`);
    await loan.attach();
    return loan.send(method, { ...params, browserContextId: undefined }, undefined);
  }
  throw refused(method, "an extension can send commands to pages only");
}

/** Channels to one target share its domains: the first turns one on, and the last turns it off. */
async function forward(
  { shown }: Client,
  channel: Channel,
  { loan, child }: Target & { loan: Loan },
  method: string,
  params: Params,
): Promise<Params> {
  const [domain = "", command] = method.split(".");
  if (command === "enable" || command === "disable") {
    const isShared = shown.channelsTo(channel.target).some((other) => other !== channel && other.domains.has(domain));
    const wasOn = channel.domains.has(domain);
    channel.domains[command === "enable" ? "add" : "delete"](domain);
    if (isShared && command === "disable") return {};
    // Chrome reports the contexts to the first only.
    if (isShared && !wasOn && method === "Runtime.enable")
      for (const context of loan.guard.pageContexts(child))
        shown.emit(channel, "Runtime.executionContextCreated", { context });
  }
  return loan.send(method, params, child);
}

function targetNamed({ shown }: Client, targetId: string): Target {
  const target = shown.targets.get(targetId);
  if (!target) throw new Error("No target with given id found");
  return target;
}

function loanOf({ loan, child }: Target): Loan {
  if (!loan || child) throw new Error("The target is not a page");
  return loan;
}

function requireFlat(flatten: boolean | undefined): void {
  if (!flatten) throw new Error("omw has flat sessions only: pass flatten: true");
}

const played: Played = {
  "Browser.getVersion": browserVersion,
  // The client is disconnected once this is answered, and every tab stays.
  "Browser.close"() {},
  "Browser.setDownloadBehavior"({ behavior }) {
    // Playwright asks for allowAndName whenever it connects, and gives up if it is refused.
    if (behavior !== "default" && behavior !== "allowAndName")
      throw refused("Browser.setDownloadBehavior", "downloads follow the person's settings");
  },
  "Target.getBrowserContexts": () => ({ browserContextIds: [] }),
  "Target.createBrowserContext"() {
    throw refused("Target.createBrowserContext", "there is only the default context, which has the person's sign-ins");
  },
  "Target.getTargets": ({ filter }, { shown }) => ({
    targetInfos: [...shown.targets.values()].map(({ info }) => info).filter((info) => passes(info, filter)),
  }),
  "Target.getTargetInfo": ({ targetId }, client, { target }) => ({
    targetInfo: (targetId && targetId !== BROWSER.targetId ? targetNamed(client, targetId) : target).info,
  }),
  "Target.setDiscoverTargets"({ discover, filter }, { shown }, channel) {
    const isNew = discover && !channel.discovers;
    channel.discovers = discover ? { filter } : undefined;
    for (const targetInfo of isNew ? [BROWSER, ...shown.targets.values().map(({ info }) => info)] : [])
      if (passes(targetInfo, filter)) shown.emit(channel, "Target.targetCreated", { targetInfo });
  },
  async "Target.setAutoAttach"(params, { shown }, channel) {
    if (params.autoAttach) requireFlat(params.flatten);
    channel.autoAttaches = params.autoAttach ? { filter: params.filter } : undefined;
    const { target } = channel;
    if (isReal(target)) await target.loan.send("Target.setAutoAttach", { ...params }, target.child);
    else await shown.autoAttach(channel);
  },
  async "Target.attachToTarget"({ targetId, flatten }, client, channel) {
    requireFlat(flatten);
    return { sessionId: await client.shown.attach(channel, targetNamed(client, targetId)) };
  },
  "Target.attachToBrowserTarget": async (_, { shown }, channel) => ({
    sessionId: await shown.attach(channel, { info: BROWSER }),
  }),
  async "Target.detachFromTarget"({ sessionId = "" }, { shown }) {
    const channel = shown.channels.get(sessionId);
    if (!channel?.parent) throw new Error("No session with given id");
    const { loan, child } = channel.target;
    if (child === sessionId) await loan?.send("Target.detachFromTarget", { sessionId }, channel.parent.target.child);
    shown.close(channel);
  },
  async "Runtime.runIfWaitingForDebugger"(_, _client, { target }) {
    if (isReal(target)) await target.loan.send("Runtime.runIfWaitingForDebugger", {}, target.child);
  },
  async "Target.createTarget"({ url }, client) {
    if (url && !URL.canParse(url)) throw new Error("Cannot navigate to invalid URL");
    requireOpenAddress("Target.createTarget", url);
    const page = await client.openPage();
    if (url && url !== "about:blank") await chrome.tabs.update(loanOf(page).tab.id, { url });
    return { targetId: page.info.targetId };
  },
  async "Target.closeTarget"({ targetId }, client) {
    await client.closePage(loanOf(targetNamed(client, targetId)));
    return { success: true };
  },
  async "Page.close"(_, client, { target }) {
    const loan = loanOf(target);
    if (loan.tab.borrowed) return client.closePage(loan);
    // Chrome would save the group of a tab that closes in it.
    await chrome.tabs.ungroup(loan.tab.id).catch(ignoreRefusal);
    await loan.send("Page.close", {}, undefined);
  },
  "Target.activateTarget": ({ targetId }, client) => show(loanOf(targetNamed(client, targetId)).tab),
  "Page.bringToFront": (_, _client, { target }) => show(loanOf(target).tab),
};
