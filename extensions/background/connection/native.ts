// The native messaging host that `omw setup` registers. It starts the daemon and hands over the token.
import { ignoreRefusal } from "../../shared/failure.ts";

const HOST = "app.oh_my_webbridge";

/** The token, or nothing where no host is registered. */
export async function askHost(): Promise<string | undefined> {
  const reply: { token?: string } | undefined = await chrome.runtime
    .sendNativeMessage(HOST, { type: "pair" })
    .catch(ignoreRefusal);
  return reply?.token;
}
