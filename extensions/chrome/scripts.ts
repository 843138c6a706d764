import type { Protocol } from "devtools-protocol";
import type { Scripts } from "../background/tab/driver.ts";
import { type Frame, MAIN_FRAME } from "../background/tab/engine-port.ts";
import type { Outcome } from "../background/tab/script.ts";
import { Failure, ignoreUnreachable } from "../shared/failure.ts";
import { isWebUrl } from "../shared/urls.ts";
import type { Debugger, SessionId } from "./debugger.ts";
import { DOCUMENT_KEY } from "./document-key.ts";
import { pageOf } from "./page-part.ts";

interface Context {
  /** What callers see as `contextId`. Chrome's own ids repeat between processes. */
  readonly number: number;
  readonly session: SessionId;
  readonly description: Protocol.Runtime.ExecutionContextDescription;
  readonly frameId: string;
  readonly isPageWorld: boolean;
}

export class ChromeScripts implements Scripts {
  readonly heldByNavigation = true;
  private readonly contexts = new Map<string, Context>();
  private readonly byFrame = new WeakMap<Frame, Context>();
  private lastNumber = 0;
  /** Pages can detect the Runtime domain, so it stays off until something needs it. */
  private enabling: Promise<unknown> | undefined;

  constructor(private readonly cdp: Debugger) {
    cdp.onEverySession(async (session) => this.enabling && cdp.send("Runtime.enable", undefined, session));
    cdp.on("Runtime.executionContextCreated", ({ context: description }, session) => {
      const { frameId, isDefault }: { frameId: string; isDefault: boolean } = description.auxData;
      this.contexts.set(description.uniqueId, {
        number: ++this.lastNumber,
        session,
        description,
        frameId,
        isPageWorld: isDefault,
      });
    });
    cdp.on("Runtime.executionContextDestroyed", ({ executionContextUniqueId }) =>
      this.contexts.delete(executionContextUniqueId),
    );
    cdp.on("Runtime.executionContextsCleared", (_, session) => {
      for (const [id, context] of this.contexts) if (context.session === session) this.contexts.delete(id);
    });
    cdp.onDetach(() => this.contexts.clear());
  }

  async enableRuntime(): Promise<void> {
    await this.cdp.attach();
    this.enabling ??= Promise.allSettled(
      [...this.cdp.sessions].map((session) => this.cdp.send("Runtime.enable", undefined, session)),
    );
    await this.enabling;
  }

  async disableRuntime(): Promise<void> {
    this.enabling = undefined;
    const disable = async (session: SessionId): Promise<void> => {
      await this.cdp.send("Runtime.disable", undefined, session);
      // Chrome no longer says which contexts end, so all who follow them must forget them.
      this.cdp.deliver("Runtime.executionContextsCleared", {}, session);
    };
    await Promise.allSettled([...this.cdp.sessions].map(disable));
  }

  async run(expression: string, where: Parameters<Scripts["run"]>[1]): Promise<Outcome> {
    await this.cdp.attach();
    const context =
      "contextId" in where
        ? this.numbered(where.contextId)
        : "frame" in where && where.frame.id !== MAIN_FRAME
          ? await this.pageWorldOf(where.frame)
          : undefined;
    const options = {
      expression,
      awaitPromise: true,
      returnByValue: true,
      uniqueContextId: context?.description.uniqueId,
    };
    const { result, exceptionDetails } = await this.cdp.send("Runtime.evaluate", options, context?.session);
    if (exceptionDetails)
      throw new Failure(
        "evaluation_failed",
        exceptionDetails.exception?.description ?? exceptionDetails.text,
        "fix the code",
      );
    return result.value;
  }

  originOf(id: number | undefined, session: SessionId): string | undefined {
    const context = this.contexts.values().find((each) => each.session === session && each.description.id === id);
    return context && isWebUrl(context.description.origin) ? context.description.origin : undefined;
  }

  async contextOf(frame: Frame): Promise<number> {
    return (await this.pageWorldOf(frame)).number;
  }

  /** Only page worlds: a script in the engine's world could reach the extension. */
  private numbered(number: number): Context {
    const context = this.contexts.values().find((each) => each.number === number && each.isPageWorld);
    if (context) return context;
    throw new Failure(
      "frame_missing",
      `no page has the context ${number}`,
      "select the frame, which gives its contextId",
    );
  }

  private async pageWorldOf(frame: Frame): Promise<Context> {
    const known = this.byFrame.get(frame);
    if (known && this.contexts.has(known.description.uniqueId)) return known;
    const [key] = await Promise.all([pageOf(frame).documentKey(), this.enableRuntime()]);
    const all = [...this.contexts.values()];
    for (const { description, session, frameId } of all.filter((each) => each.description.origin === location.origin)) {
      const read = await this.cdp
        .send("Runtime.evaluate", { expression: DOCUMENT_KEY, uniqueContextId: description.uniqueId }, session)
        .catch(ignoreUnreachable);
      const pageWorld =
        read?.result.value === key &&
        all.find((each) => each.isPageWorld && each.frameId === frameId && each.session === session);
      if (!pageWorld) continue;
      this.byFrame.set(frame, pageWorld);
      return pageWorld;
    }
    throw new Failure("frame_unavailable", "the frame runs no scripts");
  }
}
