// The cdp action, which shares omw's own attachment to a tab.
import type { Protocol } from "devtools-protocol";
import type { TabDriver } from "../../background/tab/driver.ts";
import { Failure } from "../../shared/failure.ts";
import type { Debugger } from "../debugger.ts";
import type { ChromeScripts } from "../scripts.ts";
import { Guard, namesContext, type Params, refused, requireCleanHistory } from "./guard.ts";

const NEEDED_BY_OMW = /^((Page|Network|Runtime)\.disable|Target\.(setAutoAttach|detachFromTarget))$/;

export function rawAction(cdp: Debugger, scripts: ChromeScripts, borrowed: boolean): TabDriver["raw"] {
  const guard = new Guard();
  const frames = new Map<string, Protocol.Target.TargetInfo>();
  let isClean = false;
  cdp.onAny((method, params, session) => guard.observe(method, params, session));
  cdp.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => frames.set(sessionId, targetInfo));
  cdp.on("Target.detachedFromTarget", ({ sessionId }) => frames.delete(sessionId));
  cdp.onDetach(() => {
    isClean = false;
    guard.reset();
    frames.clear();
  });

  const noFrame = (): Failure =>
    new Failure("frame_missing", "the tab has no such cross-site frame", "Target.getTargets lists them");

  return async ({ method, params = {}, sessionId }, dispatch) => {
    cdp.holdsRawState = true;
    // The action gets no events, so this is how it learns the sessions of cross-site frames.
    if (method === "Target.getTargets") return { targetInfos: [...frames.values()] };
    if (method === "Target.attachToTarget") {
      const [found] = frames.entries().find(([, { targetId }]) => targetId === params.targetId) ?? [];
      if (!found) throw noFrame();
      return { sessionId: found };
    }
    if (sessionId !== undefined && !frames.has(sessionId)) throw noFrame();
    if (NEEDED_BY_OMW.test(method)) throw refused(method, "other actions depend on it", "connect a CDP client instead");
    if (method === "Page.close" && borrowed) throw refused(method, "the tab is the person's", "use close_tab");
    if (readsFiles(method, params)) throw refused(method, "it could read any file", "use upload");
    if (!isClean) await requireCleanHistory(cdp.send("Page.getNavigationHistory"), borrowed);
    isClean = true;
    if (namesContext(params) || method === "Runtime.enable") await scripts.enableRuntime();
    guard.check(method, params, sessionId);
    dispatch();
    return cdp.sendAny(method, params, sessionId);
  };
}

function readsFiles(method: string, { data }: Params): boolean {
  const dragged = (data as Protocol.Input.DragData | undefined)?.files;
  return method === "DOM.setFileInputFiles" || (method === "Input.dispatchDragEvent" && Boolean(dragged?.length));
}
