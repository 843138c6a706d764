// The daemon's HTTP routes.

import type { PairRequest, PairResponse, Ping, WireError } from "../../protocol.gen.ts";
import { USUAL_PORT } from "../../protocol.gen.ts";
import { ignoreFailedFetch } from "../../shared/failure.ts";
import { settings } from "../storage/settings.ts";

export function daemonAddress(): string {
  return `127.0.0.1:${settings.port || settings.hostPort || USUAL_PORT}`;
}

/** Who listens on the port: nobody, or something that has or has not proved that it knows the token. */
export async function probe(token: string): Promise<(Ping & { proved: boolean }) | undefined> {
  const nonce = crypto.getRandomValues(new Uint8Array(16)).toHex();
  const ping = await fetch(`http://${daemonAddress()}/ping?nonce=${nonce}`, { signal: AbortSignal.timeout(3000) })
    .then((response): Promise<Ping> => response.json())
    .catch(ignoreFailedFetch);
  if (!ping || !token) return ping && { ...ping, proved: false };
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const proof = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(`omw-daemon:${nonce}`))).toHex();
  return { ...ping, proved: ping.proof === proof };
}

/**
 * Tells a daemon that has proved itself who is calling, so that its clients can say why the browser is not
 * connected. It is no socket, because Firefox delays the next one after each that fails.
 */
export async function announce(query: URLSearchParams, token: string): Promise<void> {
  await fetch(`http://${daemonAddress()}/extension?${query}`, {
    headers: { Authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(3000),
  }).catch(ignoreFailedFetch);
}

type Refusal = NonNullable<WireError["refusal"]> | "offline" | "none";

/** Trades a pairing code for the token. */
export async function redeem(request: PairRequest): Promise<PairResponse | { refusal: Refusal }> {
  const reply = await fetch(`http://${daemonAddress()}/pair`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  })
    .then((response): Promise<Partial<PairResponse> & { error?: WireError }> => response.json())
    .catch(ignoreFailedFetch);
  if (reply?.token) return { token: reply.token };
  return { refusal: reply ? (reply.error?.refusal ?? "none") : "offline" };
}
