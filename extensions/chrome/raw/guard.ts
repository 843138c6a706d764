// Keeps raw CDP away from the extension, whose pages and storage hold the token and the person's settings.

import type { Protocol } from "devtools-protocol";
import { Failure, ignoreRefusal } from "../../shared/failure.ts";
import type { SessionId } from "../debugger.ts";

export type Params = Record<string, unknown>;
type Context = Protocol.Runtime.ExecutionContextDescription;

const REFUSED: [RegExp, string][] = [
  [/^(Extensions|ServiceWorker|PWA|FileSystem|Tethering)\./, "it reaches the browser's extensions and apps"],
  [
    /^Debugger\.(?!(enable|disable|resume|setSkipAllPauses|getScriptSource|setAsyncCallStackDepth)$)/,
    "it could stop inside the extension's scripts",
  ],
  [
    /^(DOMDebugger\.|EventBreakpoints\.|HeapProfiler\.(getObjectByHeapObjectId|addInspectedHeapObject)$)/,
    "it reaches into the extension's scripts",
  ],
  [/^Page\.setDownloadBehavior$/, "it could write over the extension's files"],
  [/^(Storage\.clearCookies|Network\.clearBrowserCookies)$/, "it would sign the person out of every site"],
  [/^Browser\.(?!getWindow(ForTarget|Bounds)$)/, "the browser is the person's"],
  [/^Target\.(?!(setAutoAttach|getTargetInfo|detachFromTarget)$)/, "it reaches beyond the session's tabs"],
];
const ADDRESS_KEY = /^(url|origin|securityOrigin|storageKey|ownerOrigin)$/;
const OPEN_SCHEMES = /^(https?:|wss?:|data:|blob:(https?:|null)|about:(blank|srcdoc)\b)/;
/** Chrome's own words, by which clients know that a document is gone. */
const NO_CONTEXT = "Cannot find context with specified id";

export function refused(method: string, why: string, hint?: string): Failure {
  return new Failure("forbidden", `omw refuses ${method}: ${why}`, hint);
}

export function isExtensions(url: string): boolean {
  return url.includes("chrome-extension://") && !/^(https?|data):/.test(url);
}

/** A tab can go back to such a page, where a script that was left waiting would run as the extension. */
export async function requireCleanHistory(history: Promise<unknown>, borrowed: boolean): Promise<void> {
  // Chrome has no answer while a document commits, as a new task tab's first one often does.
  const answer = await (borrowed ? history : history.catch(ignoreRefusal));
  if ((answer as Protocol.Page.GetNavigationHistoryResponse | undefined)?.entries.some(({ url }) => isExtensions(url)))
    throw new Failure("restricted_tab", "this tab has shown a page of an extension", "use a new tab");
}

export function namesContext({ contextId, executionContextId, uniqueContextId }: Params): boolean {
  return (contextId ?? executionContextId ?? uniqueContextId) !== undefined;
}

/** Follows one attachment's events, to know which script contexts are the page's. */
export class Guard {
  private readonly contexts = new Map<SessionId, Map<number, Context>>();

  reset(): void {
    this.contexts.clear();
  }

  pageContexts(session: SessionId): Context[] {
    return [...(this.contexts.get(session)?.values() ?? [])].filter(({ origin }) => !isExtensions(origin));
  }

  /** Tells whether a client may see the event. */
  observe(method: string, params: Params, session: SessionId): boolean {
    const known = this.contexts.get(session);
    switch (method) {
      case "Runtime.executionContextCreated": {
        const context = params.context as Context;
        this.contexts.set(session, (known ?? new Map()).set(context.id, context));
        return !isExtensions(context.origin);
      }
      case "Runtime.executionContextsCleared":
        this.contexts.delete(session);
        return true;
      case "Target.detachedFromTarget":
        this.contexts.delete(params.sessionId as string);
        return true;
    }
    const { executionContextId: id } = (params.exceptionDetails ?? params) as { executionContextId?: number };
    const isVisible = !this.isHidden(id, session);
    if (method === "Runtime.executionContextDestroyed") known?.delete(id ?? -1);
    return isVisible;
  }

  /** Throws unless the command may be sent. */
  check(method: string, params: Params, session: SessionId): void {
    const [, why] = REFUSED.find(([pattern]) => pattern.test(method)) ?? [];
    if (why) throw refused(method, why);
    const named = [params.contextId, params.executionContextId, params.uniqueContextId];
    const isPages = (name: unknown): boolean =>
      name === undefined || this.pageContexts(session).some(({ id, uniqueId }) => name === id || name === uniqueId);
    if (!named.every(isPages)) throw new Failure("frame_missing", NO_CONTEXT, "name a context of the page");
    this.checkValues(method, params, session);
  }

  private checkValues(method: string, values: object, session: SessionId): void {
    for (const [key, value] of Object.entries(values)) {
      // These hold the page's data, where any name may occur.
      if (key === "value" || key === "headers") continue;
      if (typeof value === "object" && value) this.checkValues(method, value, session);
      if (typeof value !== "string") continue;
      // An object's id is its isolate, its context and a number.
      if (/objectId$/i.test(key) && this.isHidden(Number(value.split(".")[1]), session))
        throw new Failure("frame_missing", NO_CONTEXT, "name an object of the page");
      if (ADDRESS_KEY.test(key)) requireOpenAddress(method, value);
    }
  }

  private isHidden(contextId: number | undefined, session: SessionId): boolean {
    return isExtensions(this.contexts.get(session)?.get(contextId ?? -1)?.origin ?? "");
  }
}

/** Files are closed too: the token is in one. */
export function requireOpenAddress(method: string, address: string): void {
  const url = URL.parse(address);
  if (url && !OPEN_SCHEMES.test(url.href))
    throw refused(method, `${url.protocol} addresses are out of its reach`, "give an http or https URL");
}
