// The native messaging host that `omw setup` registers. It starts the daemon and hands over the token.
import { ignoreRefusal } from "../../shared/failure.ts";

const HOST = "app.oh_my_webbridge";

/** The token, and the port if that is not the usual one. Nothing where no host is registered. */
export function askHost(): Promise<{ token?: string; port?: number } | undefined> {
  return chrome.runtime.sendNativeMessage(HOST, { type: "pair" }).catch(ignoreRefusal);
}
