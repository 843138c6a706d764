import type { NetworkResult } from "../../protocol.gen.ts";
import { maskCredentials } from "../../shared/credentials.ts";
import { Failure, ignoreUnreachable } from "../../shared/failure.ts";
import { atMost } from "../../shared/time.ts";
import type { Handlers } from "../command/command.ts";
import { BODY_LIMIT, type LogKind, type NetworkLog } from "../tab/logs.ts";
import type { Tab } from "../tab/tab.ts";

const FLUSH_MS = 200;

/** An empty list would pass for a quiet page. */
function notRecording(action: string): Failure {
  return new Failure(
    "state_mismatch",
    `this tab's ${action} is not being recorded`,
    `use ${action} with cmd: start first`,
  );
}

/** Lets through what the page has already sent. */
async function flush(tab: Tab): Promise<void> {
  await atMost(FLUSH_MS, tab.frames.main()).catch(ignoreUnreachable);
  const flushed = tab.frames.connected.map((frame) => tab.driver.logging.flush?.(frame) ?? frame.page.document.info());
  await atMost(FLUSH_MS, Promise.all(flushed)).catch(ignoreUnreachable);
}

async function detail(tab: Tab, log: NetworkLog, requestId: string): Promise<NetworkResult> {
  const exchange = log.exchanges.get(requestId);
  if (!exchange || !tab.session.access.maySee(exchange.source))
    throw new Failure("request_missing", `no recorded request has the id ${requestId}`, "list the requests");
  const { body: _, source: __, sizeBytes, ...summary } = exchange;
  const tooLarge = new Failure("result_too_large", "the response body is over 1 MiB", "download its URL instead");
  if (sizeBytes > BODY_LIMIT) throw tooLarge;
  const hasNoBody = exchange.method === "HEAD" || /^(204|205|3)/.test(String(exchange.status));
  const bytes = hasNoBody ? new Uint8Array() : exchange.complete ? await tab.driver.logging.body(requestId) : undefined;
  const wasDropped =
    bytes?.length === 0 && !hasNoBody && (sizeBytes > 0 || Number(exchange.responseHeaders["content-length"]) > 0);
  if (!bytes || wasDropped) {
    const cause = exchange.error ?? (exchange.complete ? "the browser did not keep it" : "it has not finished");
    throw new Failure("body_unavailable", `the response body is not available: ${cause}`, "make the request again");
  }
  if (bytes.length > BODY_LIMIT) throw tooLarge;
  const text = new TextDecoder().decode(bytes);
  return text.includes("\ufffd")
    ? { ...summary, body: bytes.toBase64(), base64Encoded: true }
    : { ...summary, body: text };
}

async function switchLog(tab: Tab, kind: LogKind, cmd: "start" | "stop"): Promise<object> {
  tab.logs[cmd](kind);
  await tab.driver.logging.update();
  return {};
}

export const logActions = {
  async console({ cmd, level, tabId }, { session }) {
    const tab = session.tab(tabId);
    if (cmd === "start" || cmd === "stop") return switchLog(tab, "console", cmd);
    await flush(tab);
    if (!tab.logs.console) throw notRecording("console");
    if (cmd === "clear") {
      tab.logs.stop("console");
      tab.logs.start("console");
    }
    const { entries, dropped } = tab.logs.console;
    const shown = entries.filter((entry) => (!level || entry.level === level) && session.access.maySee(entry.source));
    return { entries: shown.map(({ source: _, ...entry }) => entry), dropped: dropped || undefined };
  },

  async network({ cmd, filter = "", requestId = "", tabId }, { session }) {
    const tab = session.tab(tabId);
    if (cmd === "start" || cmd === "stop") return switchLog(tab, "network", cmd);
    await flush(tab);
    const log = tab.logs.network;
    if (!log) throw notRecording("network");
    if (cmd === "detail") return detail(tab, log, requestId);
    const requests = [...log.exchanges.values()]
      .filter(({ source }) => session.access.maySee(source))
      // The filter sees only what the session would, or it could be used to guess a secret.
      .filter(({ url }) =>
        maskCredentials(session.masker.mask(url)).toLowerCase().includes(filter.trim().toLowerCase()),
      )
      .map(({ requestId, method, url, status, complete, error }) => ({
        requestId,
        method,
        url,
        status,
        complete,
        error,
      }));
    return { requests, dropped: log.dropped || undefined };
  },
} satisfies Partial<Handlers>;
