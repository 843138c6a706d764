// Where in its code a page logged or threw something, through its source maps.

import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { abridge } from "../../shared/text.ts";

export interface Call {
  name?: string;
  url: string;
  line: number;
  column: number;
}

/** A line of a stack, as Chrome or Firefox writes it. Those of omw's own scripts have no web address. */
const CALL =
  /^\s*(?:at (?:async |new )?(?:(\S{1,100})(?: \[as \S+\])? \()?|(?:[^@*]{0,40}\*)?([^@\s]{0,100})@)((?:https?|webpack-internal):\/\/\S{1,1000}?):(\d+):(\d+)\)?$/;
const MOST_CALLS = 5;
/** Anything else may be a document, which it is not safe to request twice. */
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
const MAP_COMMENT = /\/\/[#@] sourceMappingURL=(\S+)\s*$/;
const MOST_CHARACTERS = 30 << 20;
const FETCH_MS = 5000;
const KEPT_MAPS = 4;

export function parseStack(stack: string): Call[] {
  const calls = stack.split("\n").flatMap((text) => {
    const [, inChrome, inFirefox, url, line, column] = CALL.exec(text) ?? [];
    // The browsers differ on the owners that they put before a function's name.
    const name = /[\w$]+$/.exec(inChrome ?? inFirefox ?? "")?.[0];
    return url ? [{ name, url, line: Number(line), column: Number(column) }] : [];
  });
  return calls.slice(0, MOST_CALLS);
}

/** An address of the document's own origin is shortened to its path. */
export function shortAddress(address: string, source: string): string {
  const url = URL.parse(address);
  const isOwn = url?.origin === URL.parse(source)?.origin;
  return url && isOwn
    ? address.slice(url.origin.length)
    : address.replace(/^webpack(-internal)?:\/\/[^/]*\/(\.\/)?/, "");
}

export function placeOf({ url, line, column }: Call, source: string): string {
  return `${abridge(shortAddress(url, source).replace(/[?#].*/, ""), 200)}:${line}:${column}`;
}

export function spellCall(call: Call, source: string): string {
  return call.name ? `${call.name} (${placeOf(call, source)})` : placeOf(call, source);
}

/** The maps of one document's scripts. They are fetched without cookies, and only from that document's origin. */
export class SourceMaps {
  private readonly maps = new Map<string, Promise<TraceMap | undefined>>();

  async original(call: Call, source: string): Promise<Call> {
    const origin = URL.parse(source)?.origin;
    const script = URL.parse(call.url);
    if (!script || script.origin !== origin || !SCRIPT.test(script.pathname)) return call;
    // A map that is missing or damaged leaves the place as the browser gave it.
    const loading = this.maps.get(call.url) ?? loadMap(script).catch(() => undefined);
    this.maps.delete(call.url);
    this.maps.set(call.url, loading);
    for (const old of [...this.maps.keys()].slice(0, -KEPT_MAPS)) this.maps.delete(old);
    const map = await loading;
    const found =
      map && call.line > 0 && originalPositionFor(map, { line: call.line, column: Math.max(0, call.column - 1) });
    if (!found || found.source === null) return call;
    // A minifier's name for the function says nothing.
    const name = call.name && call.name.length > 2 ? call.name : undefined;
    return { name, url: found.source, line: found.line, column: found.column + 1 };
  }
}

async function loadMap(script: URL): Promise<TraceMap | undefined> {
  const get = (url: URL): Promise<Response> =>
    fetch(url, { credentials: "omit", redirect: "error", cache: "no-cache", signal: AbortSignal.timeout(FETCH_MS) });
  const response = await get(script);
  const text = await response.text();
  const named =
    response.headers.get("sourcemap") ?? MAP_COMMENT.exec(text.slice(text.lastIndexOf("sourceMappingURL=") - 4))?.[1];
  const address = named === undefined ? null : URL.parse(named, script);
  const isInline = address?.protocol === "data:";
  if (!address || !(isInline || address.origin === script.origin)) return undefined;
  const json = await (await get(address)).text();
  return json.length > MOST_CHARACTERS ? undefined : new TraceMap(json, isInline ? script.href : address.href);
}
