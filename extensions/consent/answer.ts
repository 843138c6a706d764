// Finds this document's consent dialog with autoconsent's rules, answers it, and checks that the answer took.
import AutoConsent, { type RuleBundle } from "@duckduckgo/autoconsent";
// The compact form of the rules leaves out how to accept.
import rules from "@duckduckgo/autoconsent/rules/rules.json";
import { elementOf } from "../page/dom/tree.ts";
import type { ConsentResult } from "../protocol.gen.ts";
import { sleep } from "../shared/time.ts";
import { runCheck } from "./checks.ts";

export interface Consent extends Pick<ConsentResult, "did"> {
  provider: string;
  handled: boolean;
  /** Whether this only opened a further dialog. */
  continues: boolean;
}

type Provider = AutoConsent["rules"][number];

const CONFIRM = { times: 8, everyMs: 250 };

/** Does nothing until asked. */
class OnRequest extends AutoConsent {
  override start(): void {}
}

function stored(): string {
  try {
    return document.cookie + JSON.stringify({ ...localStorage });
  } catch {
    // A sandboxed frame may have neither.
    return "";
  }
}

/** Not the engine's `descendants`, which needs a platform that this script is not given. */
function controlsIn(root: ParentNode): Element[] {
  return [...root.querySelectorAll("*")].flatMap((element) => {
    if (element.shadowRoot) return [element, ...controlsIn(element.shadowRoot)];
    return element.matches('button, a, input, [role="button"]') ? element : [];
  });
}

function isShown(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** Runs a rule. The dialog has closed once the controls that it pressed are gone or, if it pressed none, any other is. */
async function watchRule(rule: () => Promise<boolean>): Promise<{ ran: boolean; hasClosed: () => boolean }> {
  const shown = controlsIn(document).filter(isShown);
  const pressed: Element[] = [];
  const note = (event: Event): void => {
    const target = elementOf(event);
    if (target) pressed.push(target);
  };
  addEventListener("click", note, true);
  const ran = await rule().catch(() => false);
  removeEventListener("click", note, true);
  return { ran, hasClosed: () => (pressed.length ? !pressed.some(isShown) : !shown.every(isShown)) };
}

async function openDialog(accept: boolean): Promise<Provider | undefined> {
  const consent: AutoConsent = new OnRequest(async (message) => {
    if (message.type !== "eval") return;
    await consent.receiveMessageCallback({
      type: "evalResp",
      id: message.id,
      result: await runCheck(message.snippetId ?? ""),
    });
  });
  const logs = {
    lifecycle: false,
    rulesteps: false,
    detectionsteps: false,
    evals: false,
    errors: false,
    messages: false,
    waits: false,
  };
  consent.initialize(
    { autoAction: null, enablePrehide: false, heuristicMode: accept ? "off" : "reject", logs },
    rules as unknown as RuleBundle,
  );
  // The second look also tries to recognise a dialog that no rule knows, by its wording.
  const known = await consent.findCmp(0);
  const providers = known.length ? known : await consent.findCmp(0);
  for (const provider of providers.toSorted((a, b) => Number(a.isCosmetic) - Number(b.isCosmetic))) {
    if (await provider.detectPopup().catch(() => false)) return provider;
  }
  return undefined;
}

/** Providers that keep their empty wrapper in the page still look open, and must not be answered twice. */
const answered = new Set<string>();

export async function answerDialog(accept: boolean): Promise<Consent | undefined> {
  const provider = await openDialog(accept);
  if (!provider || answered.has(provider.name)) return undefined;
  const before = stored();
  const { ran, hasClosed } = await watchRule(() => (accept ? provider.optIn() : provider.optOut()));
  const continues = ran && provider.isIntermediate;
  let handled = continues;
  for (let times = 0; ran && !handled && times < CONFIRM.times; times++) {
    if (times) await sleep(CONFIRM.everyMs);
    // A page stores much besides the answer. The first look comes too early for a dialog that is still fading in.
    const wasTaken = times > 0 && stored() !== before && hasClosed();
    handled = wasTaken || !(await provider.detectPopup().catch(() => true));
  }
  if (handled) answered.add(provider.name);
  const did = !handled ? undefined : provider.isCosmetic ? "hidden" : accept ? "accepted" : "rejected";
  return { provider: provider.name, handled, continues, did };
}
