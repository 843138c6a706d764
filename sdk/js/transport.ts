import { createHmac, randomUUID } from "node:crypto";
import { Agent, type ClientRequestArgs, type IncomingMessage, type RequestOptions, request } from "node:http";
import { createConnection, type NetConnectOpts } from "node:net";
import type { Duplex } from "node:stream";
import { type Fields, isFields } from "./arguments.js";
import { MAX_REQUEST_BYTES, MAX_TIMEOUT_MS, NAME } from "./catalog.gen.js";
import { OmwError, unsent } from "./error.js";
import type { Failure } from "./index.js";

const PROOF_TIMEOUT_MS = 5000;
const REPLY_TIMEOUT_MS = MAX_TIMEOUT_MS + 5000;
const MAX_PING_BYTES = 16 << 10;

/** Connects once. Node's own agents, and fetch, could give the token to a listener that has proved nothing. */
class OneConnection extends Agent {
  #used = false;
  /** Whether a request had no connection, because the only one had closed. */
  spent = false;

  constructor() {
    super({ keepAlive: true, maxSockets: 1 });
  }

  override createConnection(options: ClientRequestArgs, fail?: (error: Error, none: Duplex) => void) {
    if (!this.#used) {
      this.#used = true;
      return createConnection(options as NetConnectOpts);
    }
    this.spent = true;
    fail?.(new Error("the connection closed"), undefined as never);
    return undefined;
  }
}

/** Where the daemon is, and how a call can be given up. */
export interface Line {
  address: string;
  token: string;
  /** Whether the port is forwarded from another machine. */
  isRemote: boolean;
  signal?: AbortSignal;
}

interface Exchange extends RequestOptions {
  timeout: number;
  body?: string | Buffer;
  read: (response: IncomingMessage) => Promise<Fields>;
}

function exchange(url: string, { timeout, body, read, ...options }: Exchange): Promise<Fields> {
  let timer: NodeJS.Timeout;
  return new Promise<Fields>((resolve, reject) => {
    timer = setTimeout(
      () => reject(Object.assign(new Error(`no reply within ${timeout} ms`), { code: "ETIMEDOUT" })),
      timeout,
    );
    request(url, options, (response) => read(response).then(resolve, reject))
      .on("error", reject)
      .end(body);
  }).finally(() => clearTimeout(timer));
}

export async function readJson(response: IncomingMessage, maxBytes = Infinity): Promise<Fields> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) throw new Error("the reply is too long");
  }
  const reply: unknown = JSON.parse(Buffer.concat(chunks).toString());
  if (!isFields(reply)) throw new Error("the reply is not a JSON object");
  return reply;
}

async function challenge({ address, token, isRemote }: Line, options: RequestOptions): Promise<void> {
  const nonce = randomUUID();
  const stranger = `the process that holds ${address} does not answer as omw`;
  const limits = { timeout: PROOF_TIMEOUT_MS, read: (response: IncomingMessage) => readJson(response, MAX_PING_BYTES) };
  const ping = await exchange(`http://${address}/ping?nonce=${nonce}`, { ...options, ...limits }).catch(
    (cause: NodeJS.ErrnoException) => {
      if (
        cause.syscall === "connect" &&
        (cause.code !== "ECONNREFUSED" || process.env.CODEX_SANDBOX_NETWORK_DISABLED === "1")
      )
        throw unsent(
          "not_running",
          "this sandbox allows no connection to 127.0.0.1",
          "run this outside it, or with network access",
          { cause },
        );
      if (cause.code === "ETIMEDOUT")
        throw unsent(
          "not_running",
          `the process that holds ${address} does not answer, and may be frozen`,
          "resume or end it",
          { cause },
        );
      if (cause.syscall === "connect")
        throw unsent("not_running", "the daemon is not running", "run omw start", { cause });
      if (isRemote && cause.code === "ECONNRESET")
        throw unsent(
          "not_running",
          `${address} hung up, as a forwarded port does with nothing behind it`,
          "run omw start on the browser's machine",
          { cause },
        );
      throw unsent("mismatch", stranger, "run omw doctor", { cause });
    },
  );
  if (ping.name !== NAME) throw unsent("mismatch", stranger, "run omw doctor");
  // A nonce is used once, so the time that this comparison takes tells nothing.
  if (ping.proof !== createHmac("sha256", token).update(`omw-daemon:${nonce}`).digest("hex")) {
    throw unsent("mismatch", `the daemon on ${address} has another token`, "it may use another OMW_HOME or OMW_TOKEN");
  }
}

/** Returns the whole reply to a command, which may hold an error. */
export async function command(line: Line, body: string): Promise<Fields> {
  if (Buffer.byteLength(body) > MAX_REQUEST_BYTES) {
    throw unsent("request_too_large", `the request is larger than ${MAX_REQUEST_BYTES >> 20} MiB`);
  }
  return send(line, "/command", body, async (response) => {
    const reply = await readJson(response);
    if (!isFields(reply.error) && !("result" in reply)) throw new Error("the reply has neither result nor error");
    return reply;
  });
}

export function unlessRefused(reply: Fields): Fields {
  if (isFields(reply.error)) throw new OmwError(reply.error as unknown as Failure);
  return reply;
}

/** Sends one request, once, on the connection over which the listener has just proved that it knows the token. */
export async function send(
  line: Line,
  path: string,
  body: Exchange["body"],
  read: Exchange["read"] = readJson,
): Promise<Fields> {
  const { address, token, signal } = line;
  const agent = new OneConnection();
  let proved = false;
  try {
    signal?.throwIfAborted();
    await challenge(line, { agent, signal });
    signal?.throwIfAborted();
    proved = true;
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const method = body === undefined ? "GET" : "POST";
    return await exchange(`http://${address}${path}`, {
      agent,
      signal,
      method,
      headers,
      body,
      read,
      timeout: REPLY_TIMEOUT_MS,
    });
  } catch (cause) {
    if (signal?.aborted) throw Object.assign(lost(proved && !agent.spent, signal.reason), { name: "AbortError" });
    throw proved ? lost(!agent.spent, cause) : cause;
  } finally {
    agent.destroy();
  }
}

function lost(sent: boolean, cause: unknown): OmwError {
  if (!sent) return unsent("command_not_sent", "the call ended before the request was sent", undefined, { cause });
  const hint = "look at the page before trying again";
  return new OmwError({ code: "outcome_unknown", message: "the request was sent, but no reply came", hint }, { cause });
}
