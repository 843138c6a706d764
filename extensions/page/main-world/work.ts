// Follows the timers, frames and requests that an action began, and what those begin in turn. Runs in the page's world.

import { type Cause, Causes, UNRELATED } from "./causes.ts";
import { acting, Question } from "./channel.ts";
import { PageLog } from "./console.ts";
import { listenOn } from "./natives.ts";
import { wrap } from "./wrap.ts";

export interface WorkStatus {
  /** Whether anything that the action began is still to come. */
  isPending: boolean;
  /** The same, for the longer timers that a page sets as it loads. Most of those draw nothing. */
  mayBePending: boolean;
  /** Whether a request that it began has yet to be answered. */
  awaitsAnswer: boolean;
  /** Grows with each change to the document that is the action's doing. */
  mutations: number;
  /** The addresses that the page asked for meanwhile for reasons of its own, one on each line. */
  unrelated: string;
}

export const workStatus = new Question<WorkStatus>("omw:work");

const LONGEST_TIMER_MS = 750;
/** A quicker interval animates something. Of a slower one, such as a caret's, only the first tick is an answer. */
const QUICK_MS = 100;
/** A chain of callbacks that changes nothing for this long is a loop that idles. */
const BARREN_MS = { timer: 800, frame: 100 };
/** A worker may never answer. */
const REPLY_MS = 300;
/** The longest pause between the parts of a socket's answer. */
const NEXT_PART_MS = 150;
const LOAD_ROUND_MS = 15_000;
const KEPT_ADDRESSES = 100;

class Work {
  readonly causes = new Causes();
  private readonly log = new PageLog(this.causes);
  /** Each thing that is waited for, with when to give up on it. */
  private readonly pending = new Map<unknown, { until: number; isDoubtful: boolean }>();
  private readonly unrelated = new Set<string>();
  private readonly unanswered = new WeakMap<WebSocket, object[]>();
  private mutations = 0;
  private readonly observer = new MutationObserver(() => {
    if (!this.causes.isOfRound(this.causes.current)) return;
    this.mutations++;
    this.boreFruit();
  });

  begin(isLoad: boolean): void {
    this.end();
    this.causes.round = { isLoad, fruitAt: 0 };
    if (!isLoad)
      this.observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  end(): void {
    this.causes.round = undefined;
    this.observer.disconnect();
    this.pending.clear();
    this.unrelated.clear();
  }

  status(): WorkStatus {
    const now = performance.now();
    const waited = [...this.pending.values()].filter(({ until }) => until > now);
    return {
      isPending: waited.some(({ isDoubtful }) => !isDoubtful),
      mayBePending: waited.length > 0,
      awaitsAnswer: [...this.pending.keys()].some((key) => key instanceof Promise || key instanceof XMLHttpRequest),
      mutations: this.mutations,
      unrelated: [...this.unrelated].join("\n"),
    };
  }

  /** The cause of a callback that is scheduled now. */
  causeOf(kind: keyof typeof BARREN_MS, delay: number): Cause {
    if (!this.causes.round) return UNRELATED;
    const cause = this.causes.current;
    const idle = performance.now() - Math.max(cause.since, cause.round?.fruitAt ?? 0);
    return delay > LONGEST_TIMER_MS || idle > BARREN_MS[kind] ? UNRELATED : cause;
  }

  expect(key: unknown, cause: Cause, { within = Infinity, delay = 0 } = {}): void {
    if (!this.causes.isOfRound(cause)) return;
    this.pending.set(key, {
      until: performance.now() + within,
      isDoubtful: delay > QUICK_MS && cause.round?.isLoad === true,
    });
  }

  drop(key: unknown): void {
    this.pending.delete(key);
  }

  answered(key: unknown): void {
    if (this.pending.delete(key)) this.boreFruit();
  }

  /** The cause of a request that begins now. */
  request(address: string, isWanted = true): Cause {
    const cause = this.causes.round && isWanted ? this.causes.current : UNRELATED;
    const url = URL.parse(address, document.baseURI);
    if (this.causes.isOfRound(cause)) this.log.requested(url);
    else if (this.causes.round && this.unrelated.size < KEPT_ADDRESSES) this.unrelated.add(url?.href ?? "");
    return cause;
  }

  follow<T>(promise: Promise<T>, cause: Cause): Promise<T> {
    this.expect(promise, cause);
    return promise.finally(() => {
      this.answered(promise);
      this.causes.enter(cause);
    });
  }

  /** Waits for one of an object's events. */
  await(source: EventTarget, types: string[], within?: number): void {
    const cause = this.causes.round ? this.causes.current : UNRELATED;
    if (!this.causes.isOfRound(cause)) return;
    this.causes.assign(source, cause);
    const key = source instanceof XMLHttpRequest ? source : {};
    this.expect(key, cause, { within });
    for (const type of types)
      listenOn(source, type, () => (source instanceof MessagePort ? this.drop(key) : this.answered(key)), {
        once: true,
      });
  }

  /** Waits for one message for each that is sent, and for its further parts. Nothing says which answers which. */
  awaitReply(socket: WebSocket): void {
    const cause = this.causes.round ? this.causes.current : UNRELATED;
    if (!this.causes.isOfRound(cause)) return;
    this.causes.assign(socket, cause);
    const unanswered = this.unanswered.get(socket) ?? this.hearReplies(socket);
    while (unanswered.length && !this.pending.has(unanswered[0])) unanswered.shift();
    const key = {};
    unanswered.push(key);
    this.expect(key, cause, { within: LONGEST_TIMER_MS });
  }

  private hearReplies(socket: WebSocket): object[] {
    const unanswered: object[] = [];
    this.unanswered.set(socket, unanswered);
    // Without this limit, a feed on the same socket would be an answer with no end.
    let partsUntil = 0;
    listenOn(socket, "message", () => {
      const key = unanswered.shift();
      if (this.pending.has(key)) partsUntil = performance.now() + LONGEST_TIMER_MS;
      this.answered(key);
      if (performance.now() < partsUntil) this.expect(socket, this.causes.of(socket), { within: NEXT_PART_MS });
    });
    return unanswered;
  }

  private boreFruit(): void {
    if (this.causes.round) this.causes.round.fruitAt = performance.now();
  }
}

/** Keeps the action under way from ending before a promise has, within a timer's limit. */
export type Hold = (promise: Promise<unknown>) => void;

export function followWork(): Hold {
  const work = new Work();
  if (document.readyState === "loading") {
    work.begin(true);
    setTimeout(() => work.causes.round?.isLoad && work.end(), LOAD_ROUND_MS);
  }
  acting.listen((isActing) => (isActing ? work.begin(false) : work.end()));
  workStatus.answerWith(() => work.status());
  followCallbacks(work);
  followRequests(work);
  followMessages(work);
  return (promise) => {
    const key = {};
    work.expect(key, work.causes.current, { within: LONGEST_TIMER_MS });
    void promise.finally(() => work.answered(key));
  };
}

function followCallbacks(work: Work): void {
  const global: Window = window;
  for (const name of ["setTimeout", "setInterval"] as const) {
    wrap(global, name, (set, [handler, timeout, ...rest]) => {
      if (typeof handler !== "function") return set(handler, timeout, ...rest);
      const delay = Number(timeout) || 0;
      let cause = work.causeOf("timer", delay);
      const fire = (): void => {
        work.drop(id);
        work.causes.run(cause, () => {
          if (name === "setInterval") {
            cause = delay > QUICK_MS ? UNRELATED : work.causeOf("timer", delay);
            work.expect(id, cause, { delay: Infinity });
          }
          Reflect.apply(handler, window, rest);
        });
      };
      const id = set(fire, delay);
      work.expect(id, cause, { delay });
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    wrap(global, name, (clear, [id]) => {
      work.drop(Number(id));
      clear(id);
    });
  }
  wrap(global, "requestAnimationFrame", (request, [callback]) => {
    if (typeof callback !== "function") return request(callback);
    const cause = work.causeOf("frame", 0);
    const id = request((time) => {
      work.drop(-id);
      work.causes.run(cause, () => callback(time));
    });
    // A frame that is out of view may get none.
    work.expect(-id, cause, { within: REPLY_MS });
    return id;
  });
  wrap(global, "cancelAnimationFrame", (cancel, [id]) => {
    work.drop(-id);
    cancel(id);
  });
}

/** The background sees requests too, but late, and without their causes. */
function followRequests(work: Work): void {
  wrap(window as Window, "fetch", (fetch, [resource, options]) => {
    const cause = work.request(resource instanceof Request ? resource.url : String(resource), !options?.keepalive);
    const answer = fetch(resource, options).then((response) => {
      work.causes.assign(response, cause);
      return response;
    });
    return work.follow(answer, cause);
  });
  for (const name of ["json", "text"] as const)
    wrap(Response.prototype, name, (read, _, response) => work.follow(read(), work.causes.of(response)));
  const addresses = new WeakMap<XMLHttpRequest, string>();
  wrap(XMLHttpRequest.prototype, "open", (open, parameters, request) => {
    open(...parameters);
    addresses.set(request, String(parameters[1]));
  });
  wrap(XMLHttpRequest.prototype, "send", (send, parameters, request) => {
    work.causes.assign(request, work.request(addresses.get(request) ?? ""));
    send(...parameters);
    if (request.readyState !== request.DONE) work.await(request, ["loadend"]);
  });
}

function followMessages(work: Work): void {
  // Schedulers such as React's go on with their work by posting to themselves.
  const peers = new WeakMap<MessagePort, MessagePort>();
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(target, parameters, subclass) {
      const channel: MessageChannel = Reflect.construct(target, parameters, subclass);
      peers.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
      return channel;
    },
  });
  wrap(MessagePort.prototype, "postMessage", (post, parameters, port) => {
    post(...parameters);
    const peer = peers.get(port);
    if (!peer || !work.causes.round) return;
    const cause = work.causeOf("timer", 0);
    work.await(peer, ["message"], QUICK_MS);
    work.causes.assign(peer, cause);
  });
  wrap(Worker.prototype, "postMessage", (post, parameters, worker) => {
    post(...parameters);
    work.await(worker, ["message"], REPLY_MS);
  });
  wrap(WebSocket.prototype, "send", (send, parameters, socket) => {
    send(...parameters);
    work.awaitReply(socket);
  });
  window.WebSocket = new Proxy(WebSocket, {
    construct(target, parameters, subclass) {
      const socket: WebSocket = Reflect.construct(target, parameters, subclass);
      // What a socket brings unasked is not an action's doing.
      work.causes.assign(socket, UNRELATED);
      work.await(socket, ["open", "close"], 3 * REPLY_MS);
      return socket;
    },
  });
  wrap(IDBFactory.prototype, "open", (open, parameters) => {
    const request = open(...parameters);
    work.await(request, ["success", "error"], 3 * REPLY_MS);
    return request;
  });
  wrap(IDBDatabase.prototype, "transaction", (begin, parameters) => {
    const transaction = begin(...parameters);
    work.await(transaction, ["complete", "abort"], REPLY_MS);
    return transaction;
  });
}
