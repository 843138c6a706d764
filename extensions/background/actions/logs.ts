import type { ConsoleEntry, NetworkArgs, NetworkRequest, NetworkResult } from "../../protocol.gen.ts";
import { maskCredentials } from "../../shared/credentials.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { wholeCharacters } from "../../shared/text.ts";
import { atMost } from "../../shared/time.ts";
import type { Handlers } from "../command/command.ts";
import { mapCalls } from "../command/errors.ts";
import type { Message } from "../logs/console-log.ts";
import type { LogKind } from "../logs/logs.ts";
import { BODY_LIMIT, type Exchange } from "../logs/network-log.ts";
import { routedBody } from "../logs/routes.ts";
import { placeOf, spellCall } from "../logs/stacks.ts";
import type { Tab } from "../tab/tab.ts";

const FLUSH_MS = 1000;
/** Such a body is given as text even with a stray byte in it, since base64 cannot be masked. */
const TEXT_TYPE = /^text\/|[/+](json|xml|javascript|x-www-form-urlencoded)\b/i;
const MUTED = "Uncaught error in a script of another origin, which the browser hides";

/** An empty list would pass for a quiet page. */
function stopped(action: string): Failure {
  return new Failure("state_mismatch", `this tab's ${action} log was stopped`, `use ${action} with cmd: start first`);
}

function shortfall(tab: Tab, kind: LogKind): string | undefined {
  if (tab.wasRestored && !tab.logs.started.includes(kind))
    return "the extension restarted, and earlier entries are gone";
  return tab.logs.hasGap(kind)
    ? "the log paused for a while, and may lack entries; start keeps it on in an idle tab"
    : undefined;
}

/** Lets through what the frames have logged, and what they have sent. */
async function flush(tab: Tab, kind: LogKind): Promise<void> {
  const { frames } = tab;
  const flushing =
    kind === "console"
      ? frames.askEach(await frames.list(), ({ page }) => page.console.flush())
      : frames.main().then(({ page }) => page.document.info());
  await atMost(FLUSH_MS, flushing as Promise<unknown>).catch(ignoreUnreachable);
  if (kind === "console")
    await atMost(FLUSH_MS, Promise.resolve(tab.driver.logging.flush?.())).catch(ignoreUnreachable);
}

async function switchLog(tab: Tab, kind: LogKind, cmd: "start" | "stop"): Promise<object> {
  tab.logs[cmd](kind);
  await tab.driver.logging.update();
  return {};
}

function asEntry({ level, text, calls, source, isMuted }: Message): ConsoleEntry {
  const [first] = calls;
  const stack = level === "error" && first ? calls.map((call) => spellCall(call, source)) : undefined;
  return { level, text: isMuted ? MUTED : text, at: first && placeOf(first, source), stack };
}

function asRequest({
  requestId,
  method,
  url,
  status,
  complete,
  error,
  type,
  durationMs,
  sizeBytes,
  route,
}: Exchange): NetworkRequest {
  return { requestId, method, url, status, complete, error, type, durationMs, sizeBytes, routed: route && true };
}

function hasFailed({ status = 0, error }: Exchange): boolean {
  return status >= 400 || error !== undefined;
}

async function bodyOf(tab: Tab, exchange: Exchange): Promise<Uint8Array | Failure> {
  const { sizeBytes, requestId, complete } = exchange;
  const tooLarge = new Failure("result_too_large", "the response body is over 1 MiB", "download its URL instead");
  if (sizeBytes > BODY_LIMIT) return tooLarge;
  if (exchange.method === "HEAD" || /^(204|205|3)/.test(String(exchange.status))) return new Uint8Array();
  if (exchange.route && !exchange.route.abort) return routedBody(exchange.route);
  const bytes = complete ? await tab.driver.logging.body(requestId) : undefined;
  const wasDropped = bytes?.length === 0 && (sizeBytes > 0 || Number(exchange.responseHeaders["content-length"]) > 0);
  if (bytes && !wasDropped) return bytes.length > BODY_LIMIT ? tooLarge : bytes;
  const cause = exchange.error ?? (complete ? "the browser did not keep it" : "it has not finished");
  return new Failure(
    "body_unavailable",
    `the response body is not available: ${cause}`,
    "use network start, and make the request again",
  );
}

/** Nothing for binary data. Chrome has turned some bodies into UTF-8 already, whatever their type says. */
function textOf(bytes: Uint8Array, type: string): string | undefined {
  const text = new TextDecoder().decode(bytes);
  if (!text.includes("\ufffd")) return text;
  if (!TEXT_TYPE.test(type)) return undefined;
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(bytes);
  } catch {
    // A server can name an encoding that does not exist.
    return text;
  }
}

async function detail(tab: Tab, exchange: Exchange, { offset = 0, pageSize }: NetworkArgs): Promise<NetworkResult> {
  const { requestHeaders, requestBody, responseHeaders } = exchange;
  const head = { ...asRequest(exchange), ...(offset === 0 && { requestHeaders, requestBody, responseHeaders }) };
  const bytes = await bodyOf(tab, exchange);
  if (bytes instanceof Failure) {
    if (requestBody || hasFailed(exchange)) return { ...head, note: bytes.message };
    throw bytes;
  }
  const text = textOf(bytes, responseHeaders["content-type"] ?? "");
  const isBinary = text === undefined;
  // Masked before it is cut, since the cut may fall within a secret.
  const whole = isBinary ? bytes.toBase64() : maskCredentials(tab.session.masker.mask(text));
  if (offset > whole.length)
    throw new Failure("invalid_args", `offset ${offset} is past the end, ${whole.length}`, "start again from 0");
  const end = isBinary ? offset + pageSize - (pageSize % 4) : wholeCharacters(whole, offset + pageSize);
  return {
    ...head,
    body: whole.slice(offset, end),
    base64Encoded: isBinary || undefined,
    nextOffset: end < whole.length ? end : undefined,
  };
}

export const logActions = {
  async console({ cmd, level, tabId }, command) {
    const { session } = command;
    const tab = session.tab(tabId);
    if (cmd === "start" || cmd === "stop") return switchLog(tab, "console", cmd);
    await flush(tab, "console");
    if (!tab.logs.console) throw stopped("console");
    if (cmd === "clear") tab.logs.clear("console");
    const { entries, dropped } = tab.logs.console;
    const shown = entries.filter((entry) => (!level || entry.level === level) && session.access.maySee(entry.source));
    await mapCalls(command, tab, shown);
    return { entries: shown.map(asEntry), dropped: dropped || undefined, note: shortfall(tab, "console") };
  },

  async network(args, { session }) {
    const { cmd, filter = "", requestId = "", failed } = args;
    const tab = session.tab(args.tabId);
    if (cmd === "start" || cmd === "stop") return switchLog(tab, "network", cmd);
    await flush(tab, "network");
    const log = tab.logs.network;
    if (!log) throw stopped("network");
    const seen = [...log.exchanges.values()].filter(({ source }) => session.access.maySee(source));
    if (cmd === "detail") {
      const exchange = seen.find((each) => each.requestId === requestId.trim());
      if (exchange) return detail(tab, exchange, args);
      throw new Failure("request_missing", `no request of the log has the id ${requestId}`, "list the requests");
    }
    // The filter sees only what the session would, or it could be used to guess a secret.
    const fits = ({ url }: Exchange): boolean =>
      maskCredentials(session.masker.mask(url)).toLowerCase().includes(filter.trim().toLowerCase());
    const requests = seen.filter((exchange) => (!failed || hasFailed(exchange)) && fits(exchange)).map(asRequest);
    return { requests, dropped: log.dropped || undefined, note: shortfall(tab, "network") };
  },
} satisfies Partial<Handlers>;
