// Answers the background's calls over a port.

import type { Fault, WireError } from "../protocol.gen.ts";
import { Failure, messageOf, toWire } from "../shared/failure.ts";
import { faultLogged, logFault } from "../shared/faults.ts";
import { hearAnnouncements } from "./dom/frames.ts";
import { Engine, type EngineParts } from "./engine.ts";
import type { Notice } from "./input/input-monitor.ts";
import type { Lease } from "./outline/refs.ts";
import { noteSecrets, watchReveals } from "./semantics/secrets.ts";

export interface Call {
  id: number;
  part: keyof EngineParts | keyof Additions;
  method: string;
  parameters: unknown[];
  lease?: Lease;
}

export interface Answer {
  id: number;
  value?: unknown;
  error?: WireError;
  /** The first number of the lease that was not used. */
  nextRef?: number;
}

export type PortMessage = Call[] | "close";
export type PageMessage = { answers: Answer[] } | { notice: Notice } | { forDriver: unknown } | { fault: Fault };

export interface Port {
  /** Names the session that holds the tab. */
  readonly name: string;
  postMessage(message: PageMessage): void;
  onMessage: Record<"addListener" | "removeListener", (listener: (request: PortMessage) => void) => void>;
}

/** An addition to the engine, whose methods the background can call too. */
export interface Extras {
  /** Throws if the document cannot be used now. */
  requireUsable?(): void;
  /** Hears of the element that an action is about. */
  onTarget?(element: Element): void;
  close?(): void;
}

export type Additions = Record<"driver" | "layer" | "picker", Extras>;
type AdditionsMaker = (tellDriver: (message: unknown) => void, engine: EngineParts) => Additions;

interface Served {
  owner: string;
  engine: Engine;
  additions: Additions;
}

/** Returns the function that serves each new port. The engine outlives a port, but not a change of session. */
export function server(makeAdditions: AdditionsMaker): (port: Port) => void {
  let current: Served | undefined;
  let stopListening: (() => void) | undefined;
  let latest: Port | undefined;
  const post = (message: PageMessage, port = latest): void => {
    try {
      port?.postMessage(message);
    } catch {
      // The background let go of the port; it connects again when it has something to ask.
    }
  };
  faultLogged.listen((fault) => post({ fault }));
  hearAnnouncements();
  watchReveals(document);
  noteSecrets();

  const extras = (): Extras[] => Object.values(current?.additions ?? {});
  const close = (): void => {
    current?.engine.close();
    for (const each of extras()) each.close?.();
    current = undefined;
  };
  const start = (owner: string): Served => {
    const onTarget = (element: Element): void => {
      for (const each of extras()) each.onTarget?.(element);
    };
    const engine = new Engine((notice) => post({ notice }), onTarget);
    return { owner, engine, additions: makeAdditions((forDriver) => post({ forDriver }), engine.parts) };
  };
  return (port) => {
    if (current?.owner !== port.name) close();
    latest = port;
    current ??= start(port.name);
    const { engine, additions } = current;
    const parts = { ...engine.parts, ...additions };
    const perform = ({ part, method, parameters, lease }: Call): unknown => {
      const receiver = parts[part];
      for (const each of extras()) each.requireUsable?.();
      if (lease) engine.refs.lease = lease;
      // Messages are JSON, which turns an omitted parameter into null.
      const given = parameters.map((each) => each ?? undefined);
      return Reflect.apply(Reflect.get(receiver, method), receiver, given);
    };
    const hear = (request: PortMessage): void => {
      if (request === "close") close();
      else answerAll(request, perform, (answers) => post({ answers }, port));
    };
    port.onMessage.addListener(hear);
    // Firefox keeps a port, and all that its listeners reach, until they are removed.
    stopListening?.();
    stopListening = () => port.onMessage.removeListener(hear);
  };
}

/** Calls that come together build on each other, so one that throws fails the rest unrun. */
function answerAll(calls: Call[], perform: (call: Call) => unknown, send: (answers: Answer[]) => void): void {
  const ready: Answer[] = [];
  let error: WireError | undefined;
  for (const call of calls) {
    const answer = (outcome: Partial<Answer>): Answer => ({ id: call.id, nextRef: call.lease?.next, ...outcome });
    const explain = (thrown: unknown): WireError =>
      isOverflow(thrown)
        ? toWire(tooDeep())
        : (logFault(thrown, `${call.part}.${call.method} in the page`) ?? toWire(thrown));
    let value: unknown;
    try {
      if (!error) value = perform(call);
    } catch (thrown) {
      error = explain(thrown);
    }
    if (value instanceof Promise) {
      value.then(
        (resolved) => send([answer({ value: resolved })]),
        (thrown) => send([answer({ error: explain(thrown) })]),
      );
    } else ready.push(answer({ value, error }));
  }
  if (ready.length) send(ready);
}

function isOverflow(error: unknown): boolean {
  return /call stack size|too much recursion/.test(messageOf(error));
}

function tooDeep(): Failure {
  return new Failure("unsupported", "the page nests its elements too deeply for this", "use a ref, or a CSS selector");
}
