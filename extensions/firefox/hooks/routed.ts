// Gives a request that a route has stopped the route's answer, in place of the failure.

import { listenOn } from "../../page/main-world/natives.ts";
import { wrap } from "../../page/main-world/wrap.ts";
import { withoutFragment } from "../../shared/urls.ts";
import { failures, ROUTED, type Routed } from "../channel.ts";

interface Asked {
  method: string;
  url: string;
  answer?: Routed;
}

const underWay = new Set<Asked>();

function asked(method: string, address: string | URL): Asked {
  return { method: method.toUpperCase(), url: withoutFragment(URL.parse(address, document.baseURI)?.href ?? "") };
}

/** A request that fails with no route to answer it is reported as a failure. */
export function answerRouted(): void {
  listenOn(document, ROUTED, (event) => {
    const answer: Routed = JSON.parse((event as CustomEvent<string>).detail);
    const request = underWay
      .values()
      .find((each) => !each.answer && each.method === answer.method && each.url === withoutFragment(answer.url));
    if (!request) return;
    request.answer = answer;
    event.preventDefault();
  });

  wrap(window as Window, "fetch", (fetch, [resource, options]) => {
    const given = resource instanceof Request ? resource : { method: "GET", url: String(resource) };
    const request = asked(String(options?.method ?? given.method), given.url);
    underWay.add(request);
    const instead = (error: unknown): Response => {
      if (!(error instanceof TypeError)) throw error;
      if (!request.answer) {
        failures.send(request.url);
        throw error;
      }
      const { status, headers, body, url } = request.answer;
      const response = new Response(body ? Uint8Array.fromBase64(body) : null, {
        status,
        headers,
        statusText: "Routed",
      });
      return Object.defineProperty(response, "url", { value: url });
    };
    return fetch(resource, options)
      .catch(instead)
      .finally(() => underWay.delete(request));
  });

  const opened = new WeakMap<XMLHttpRequest, Asked>();
  wrap(XMLHttpRequest.prototype, "open", (open, parameters, sender) => {
    for (const name of opened.get(sender)?.answer ? ANSWERED : []) Reflect.deleteProperty(sender, name);
    opened.set(sender, asked(String(parameters[0]), parameters[1]));
    open(...parameters);
  });
  wrap(XMLHttpRequest.prototype, "send", (send, parameters, sender) => {
    const request = opened.get(sender);
    if (request) follow(sender, request);
    send(...parameters);
  });
}

const ANSWERED = [
  "status",
  "statusText",
  "responseURL",
  "responseText",
  "response",
  "getResponseHeader",
  "getAllResponseHeaders",
] as const;

/** Its listeners capture, and so run ahead of the page's own. */
function follow(sender: XMLHttpRequest, request: Asked): void {
  const over = new AbortController();
  const on = (type: string, listener: (event: Event) => void): void =>
    listenOn(sender, type, listener, { capture: true, signal: over.signal });
  underWay.add(request);
  on(
    "readystatechange",
    () => sender.readyState === sender.DONE && request.answer && showAnswer(sender, request.answer),
  );
  on("error", (event) => {
    if (!request.answer) return failures.send(request.url);
    event.stopImmediatePropagation();
    sender.dispatchEvent(new ProgressEvent("load"));
  });
  on("loadend", () => {
    underWay.delete(request);
    over.abort();
  });
}

function showAnswer(sender: XMLHttpRequest, { status, headers, body, url }: Routed): void {
  const bytes = Uint8Array.fromBase64(body);
  const text = new TextDecoder().decode(bytes);
  const forms: Partial<Record<XMLHttpRequestResponseType, () => unknown>> = {
    json: () => (text ? JSON.parse(text) : null),
    blob: () => new Blob([bytes], { type: headers["content-type"] }),
    arraybuffer: () => bytes.buffer,
    document: () => new DOMParser().parseFromString(text, "text/html"),
  };
  const values: Record<(typeof ANSWERED)[number], () => unknown> = {
    status: () => status,
    statusText: () => "Routed",
    responseURL: () => url,
    responseText: () => text,
    response: forms[sender.responseType] ?? (() => text),
    getResponseHeader: () => (name: string) => new Headers(headers).get(name),
    getAllResponseHeaders: () => () =>
      Object.entries(headers)
        .map(([name, value]) => `${name}: ${value}\r\n`)
        .join(""),
  };
  for (const name of ANSWERED) Object.defineProperty(sender, name, { get: values[name], configurable: true });
}
