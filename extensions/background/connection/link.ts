// The connection to the daemon: made when it can be, kept alive, and made again.

import {
  type Activity,
  type CDPMessage,
  type CommandMessage,
  type DaemonMessage,
  type ExtensionMessage,
  type Fault,
  PROTOCOL,
} from "../../protocol.gen.ts";
import { logFault } from "../../shared/faults.ts";
import { changeSettings, isManaged, settings } from "../storage/settings.ts";
import { announce, daemonAddress, probe } from "./http.ts";
import { askHost } from "./native.ts";

export type LinkState =
  "unpaired" | "connecting" | "connected" | "offline" | "refused" | "taken" | "mismatch" | "paused";

export interface Mismatch {
  older: "daemon" | "extension";
  /** The extension's version and protocol, then the daemon's. */
  versions: [string, string, string, string];
}

export type Send = (message: ExtensionMessage) => void;
export type Runner = (message: CommandMessage, send: Send, cancelled: AbortSignal) => Promise<void>;

/** What the link needs to know of the browser. */
export interface Browser {
  readonly family: "chrome" | "firefox";
  version(): Promise<string>;
  serveCDP?(message: CDPMessage, send: Send, cancelled: AbortSignal): Promise<void>;
}

/** Both browsers suspend a background that is idle for 30 seconds. */
const KEEP_ALIVE_MS = 20_000;
const KEPT_FAULTS = 20;
const RETRY_MS = { first: 100, most: 2000 };

export class Link {
  state: LinkState = "connecting";
  /** What the state "mismatch" is about. */
  mismatch: Mismatch | undefined;
  private socket: WebSocket | undefined;
  private hangUp: (() => void) | undefined;
  private attempt = 0;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private pause = RETRY_MS.first;
  private readonly commands = new Set<Promise<void>>();
  /** Faults that wait for a connection. */
  private readonly unreported: Fault[] = [];

  constructor(
    private readonly browser: Browser,
    private readonly duties: { run: Runner; activity(): Promise<Activity> },
    private readonly onState: () => void,
  ) {}

  /** Drops the connection and makes it again, with the settings as they are now. */
  reconnect(): void {
    this.hangUp?.();
    this.socket = undefined;
    this.enter("connecting");
    void this.connect();
  }

  /** The same, once no command is under way. */
  async reconnectWhenIdle(): Promise<void> {
    while (this.commands.size) await Promise.allSettled(this.commands);
    this.reconnect();
  }

  async connect(): Promise<void> {
    if (this.socket) return;
    clearTimeout(this.retry);
    const attempt = ++this.attempt;
    if (settings.paused) this.enter("paused");
    if (settings.paused && !settings.token) return;
    if (!settings.token) {
      this.enter("unpaired");
      if (!(await this.callHost()) || attempt !== this.attempt) return;
    }
    const { token, profile, paused, connectedAs = profile } = settings;
    const address = daemonAddress();
    const [listener, version] = await Promise.all([probe(token), this.browser.version()]);
    if (attempt !== this.attempt) return;
    // The proof holds only for the port that gave it.
    if (address !== daemonAddress()) return this.tryAgain("connecting");
    if (!listener?.proved) return paused ? undefined : this.tryAgain(listener ? "refused" : "offline");
    const extension = chrome.runtime.getManifest().version;
    const query = new URLSearchParams({ browser: this.browser.family, version, extension, protocol: String(PROTOCOL) });
    if (profile) query.set("profile", profile);
    if (isManaged) query.set("managed", "1");
    if (connectedAs !== profile) query.set("formerly", connectedAs);
    // Only so that the daemon can say why the browser is away. The alarm repeats it.
    if (paused) return announce(new URLSearchParams([...query, ["paused", "1"]]), token);
    if (listener.protocol === PROTOCOL) return this.serve(dial(query, token), profile);
    await announce(query, token);
    if (attempt !== this.attempt) return;
    const { version: daemonVersion, protocol } = listener;
    this.mismatch = {
      older: protocol < PROTOCOL ? "daemon" : "extension",
      versions: [extension, String(PROTOCOL), daemonVersion, String(protocol)],
    };
    this.tryAgain("mismatch");
  }

  /** Has the native host, if there is one, start the daemon and pair this browser. */
  async callHost(): Promise<boolean> {
    const { token, port: hostPort } = (isManaged || settings.paused ? undefined : await askHost()) ?? {};
    if (token && (token !== settings.token || hostPort !== settings.hostPort))
      await changeSettings({ token, hostPort });
    return token !== undefined;
  }

  /** Hands a fault to the daemon's log, now or once it is connected. */
  report(fault: Fault): void {
    if (this.socket?.readyState === WebSocket.OPEN)
      this.socket.send(toText({ type: "fault", fault } satisfies ExtensionMessage));
    else if (this.unreported.push(fault) > KEPT_FAULTS) this.unreported.shift();
  }

  private serve(socket: WebSocket, profile: string): void {
    this.socket = socket;
    const running = new Map<string, AbortController>();
    const send: Send = (message) => {
      if (socket.readyState === WebSocket.OPEN) socket.send(toText(message));
    };
    const keepAlive = setInterval(() => {
      send({ type: "ping" });
      stayAwake();
    }, KEEP_ALIVE_MS);
    const abandon = (): void => {
      for (const cancel of running.values()) cancel.abort();
    };
    this.hangUp = () => {
      socket.close();
      abandon();
    };
    socket.onopen = () => {
      this.pause = RETRY_MS.first;
      this.enter("connected");
      if (settings.connectedAs !== profile && !isManaged) changeSettings({ connectedAs: profile }).catch(logFault);
      for (const fault of this.unreported.splice(0)) this.report(fault);
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message: DaemonMessage = JSON.parse(data);
      if (message.type === "cancel") running.get(message.id)?.abort();
      // A socket that is closing may still deliver what the person has just paused.
      if (message.type === "cancel" || message.type === "pong" || this.socket !== socket) return;
      const cancel = new AbortController();
      running.set(message.id, cancel);
      const work =
        message.type === "cdp"
          ? this.browser.serveCDP?.(message, send, cancel.signal)
          : message.type === "activity"
            ? this.duties.activity().then((result) => send({ type: "reply", id: message.id, result }))
            : this.duties.run(message, send, cancel.signal);
      if (work && message.type === "command") this.commands.add(work);
      void work?.finally(() => {
        running.delete(message.id);
        this.commands.delete(work);
      });
    };
    socket.onclose = () => {
      clearInterval(keepAlive);
      abandon();
      if (this.socket !== socket) return;
      this.socket = undefined;
      // The daemon has proved that it shares the token, so what it turns away is the name.
      this.tryAgain(this.state === "connected" ? "connecting" : "taken");
    };
  }

  private tryAgain(state: LinkState): void {
    this.enter(state);
    stayAwake();
    this.retry = setTimeout(() => this.connect(), this.pause);
    this.pause = Math.min(this.pause * 2, RETRY_MS.most);
  }

  private enter(state: LinkState): void {
    if (state === this.state) return;
    this.state = state;
    this.onState();
  }
}

/** Only for a listener that has proved that it knows the token. */
export function dial(query: URLSearchParams, token = settings.token): WebSocket {
  return new WebSocket(`ws://${daemonAddress()}/extension?${query}`, ["omw", `omw.token.${token}`]);
}

export function toText(message: object): string {
  return JSON.stringify(message, wellFormed);
}

/** Firefox counts an API call as activity, but not socket traffic. */
function stayAwake(): void {
  void chrome.runtime.getPlatformInfo();
}

/** Pages can hold half a surrogate pair, which is not Unicode. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
