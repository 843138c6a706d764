// An action's `errors`: the few lines that say what its own site's code and server did wrong.

import { Failure } from "../../shared/failure.ts";
import { abridge, oneLine } from "../../shared/text.ts";
import { atMost } from "../../shared/time.ts";
import { isWebUrl } from "../../shared/urls.ts";
import type { Message } from "../logs/console-log.ts";
import { type Call, shortAddress, spellCall } from "../logs/stacks.ts";
import { siteOf } from "../tab/access.ts";
import type { ActionEvents } from "../tab/action-events.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";

const MOST_LINES = 5;
const TEXT_LENGTH = 200;
/** The request's own line says more, if it is the site's. */
const FAILED_FETCH = /TypeError: (Failed to fetch|NetworkError when attempting to fetch resource\.)$|AbortError/;
const MAPS_MS = 1500;

/** Takes the messages' calls through their source maps, for as long as that is quick. */
export async function mapCalls(command: Command, tab: Tab, messages: Message[]): Promise<void> {
  const { sourceMaps, location } = tab;
  const mapOne = async (message: Message): Promise<void> => {
    const calls: Call[] = [];
    for (const call of message.calls) calls.push(await sourceMaps.original(call, message.source));
    if (!message.isMapped) Object.assign(message, { calls, isMapped: true });
  };
  // An earlier document's scripts may have been built again since.
  const present = messages.filter(({ isMapped, atMs }) => !isMapped && atMs >= location.requestedAtMs);
  const byScript = Map.groupBy(present, ({ calls }) => calls[0]?.url);
  const mapAll = async (): Promise<void> => {
    for (const some of byScript.values()) for (const message of some) await mapOne(message);
  };
  await atMost(Math.min(MAPS_MS, command.timeToWait()), mapAll());
}

export function requireRouted({ unroutable }: ActionEvents): void {
  if (unroutable)
    throw new Failure("unsupported", `${unroutable}, so the request was stopped`, "clear that route, or use Chrome");
}

export async function errorsOf(command: Command, tab: Tab, { errors }: ActionEvents): Promise<string[] | undefined> {
  const { thrown, failed } = errors;
  if (!(thrown.length || failed.length) || !tab.session.access.maySee(tab.url)) return undefined;
  const site = siteOf(tab.url);
  const isOwn = (url: string): boolean => !isWebUrl(url) || siteOf(url) === site;
  const hasOwn = (calls: Call[]): boolean => calls.some(({ url }) => isOwn(url));
  const ownThrown = thrown.filter(
    ({ text, source, calls, isMuted }) =>
      !isMuted && !FAILED_FETCH.test(text) && isOwn(source) && (!calls.length || hasOwn(calls)),
  );
  const repeats = [...Map.groupBy(ownThrown, ({ text }) => text).values()];
  await mapCalls(
    command,
    tab,
    repeats.slice(0, MOST_LINES).flatMap((all) => all.slice(0, 1)),
  );
  const lines = [
    ...failed
      .filter(({ url, calls }) => isOwn(url) || hasOwn(calls.slice(0, 1)))
      .map(
        ({ method, url, outcome }) =>
          `${method} ${tab.session.masker.abridge(shortAddress(url, tab.url), TEXT_LENGTH)} → ${outcome}`,
      ),
    ...repeats.flatMap((all) => all.map(() => spellThrown(tab, all[0] as Message))),
  ];
  const counted = [...Map.groupBy(lines, (line) => line)].map(([line, { length }]) =>
    length > 1 ? `${line} (${length} times)` : line,
  );
  // What was thrown comes last, and must survive the cut.
  const cut =
    counted.length > MOST_LINES
      ? counted.splice(Math.max(2, MOST_LINES - repeats.length), counted.length - MOST_LINES)
      : [];
  if (cut.length) counted.push(`… and ${cut.length} more; console and network list them`);
  return counted.length ? counted : undefined;
}

function spellThrown({ session }: Tab, { text, calls, source }: Message): string {
  const call = calls.find(({ url }) => !url.includes("node_modules")) ?? calls[0];
  const words = abridge(oneLine(session.masker.mask(text).replace(/^Uncaught (\(in promise\) )?/, "")), TEXT_LENGTH);
  return call ? `${words} at ${spellCall(call, source)}` : words;
}
