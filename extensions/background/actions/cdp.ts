import { Failure } from "../../shared/failure.ts";
import type { Handlers } from "../command/command.ts";
import { rawRefusal } from "../tab/raw-cdp.ts";

export const cdpActions = {
  async cdp({ tabId, ...call }, command) {
    const refusal = rawRefusal(command.session);
    if (refusal) throw refusal;
    const tab = command.session.tab(tabId);
    const { raw } = tab.driver;
    if (!raw) throw new Failure("unsupported", "cdp works only in Chrome", "use a session in Chrome");
    const send = (): Promise<Record<string, unknown>> => raw(call, () => command.dispatch());
    // Nothing else gets past an open dialog.
    if (tab.dialog && call.method === "Page.handleJavaScriptDialog") return send();
    command.tab({ tabId });
    await tab.interruptible(tab.driver.wake());
    return tab.interruptible(send());
  },
} satisfies Partial<Handlers>;
