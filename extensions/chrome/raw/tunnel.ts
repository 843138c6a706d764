// Answers the daemon's requests on behalf of CDP clients, and gives each client a socket of its own.

import type { Protocol } from "devtools-protocol";
import { dial, type Send, toText } from "../../background/connection/link.ts";
import { allSessions, sessionNamed } from "../../background/sessions/registry.ts";
import { rawRefusal } from "../../background/tab/raw-cdp.ts";
import type { CDPMessage } from "../../protocol.gen.ts";
import { Failure, toWire } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { Client } from "./client.ts";
import { browserVersion, describeTabs } from "./targets.ts";

/** What may wait to be sent to one client. */
const BACKLOG_BYTES = 64 << 20;

/** For a client, this lasts as long as its connection. */
export async function serveCDP(message: CDPMessage, send: Send, cancelled: AbortSignal): Promise<void> {
  const { id, want, session } = message;
  try {
    const refusal = rawRefusal(allSessions().find(({ state }) => state.name === session));
    if (refusal) throw refusal;
    if (want === "list") send({ type: "reply", id, result: await inventory(session) });
    else await connect(message, () => send({ type: "reply", id, result: {} }), cancelled);
  } catch (error) {
    logFault(error, "a CDP request");
    send({ type: "reply", id, error: toWire(error) });
  }
}

type Inventory = {
  version: Protocol.Browser.GetVersionResponse;
  tabs: { tabId: number; session: string; targetInfo: Protocol.Target.TargetInfo }[];
};

async function inventory(name: string | undefined): Promise<Inventory> {
  const sessions = allSessions().filter((session) => (name ?? session.state.name) === session.state.name);
  const tabs = sessions.filter((session) => !rawRefusal(session)).flatMap(({ tabs }) => [...tabs.values()]);
  const [version, described] = await Promise.all([browserVersion(), describeTabs(tabs)]);
  return {
    version,
    tabs: [...described].map(([{ id, session }, targetInfo]) => ({
      tabId: id,
      session: session.state.name,
      targetInfo,
    })),
  };
}

async function connect(
  { id, want, session = "", tabId }: CDPMessage,
  accept: () => void,
  cancelled: AbortSignal,
): Promise<void> {
  const ended = Promise.withResolvers<string>();
  const client = new Client(sessionNamed(session), want === "page" ? (tabId ?? 0) : undefined, {
    write(message) {
      if (socket.bufferedAmount > BACKLOG_BYTES) client.end("the client does not keep up with the browser's messages");
      else if (socket.readyState === WebSocket.OPEN) socket.send(toText(message));
    },
    close: ended.resolve,
  });
  const socket = dial(new URLSearchParams({ tunnel: id }));
  let isAccepted = false;
  socket.onopen = () => {
    isAccepted = true;
    accept();
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => client.receive(data);
  socket.onclose = () => client.end("the daemon hung up");
  cancelled.addEventListener("abort", () => client.end("omw was paused, or lost the daemon"));
  const why = await ended.promise;
  socket.close(1000, why);
  if (!isAccepted) throw new Failure("browser_error", why);
}
