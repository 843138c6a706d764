// An engine cuts and escapes text, after which the session's masker would not recognise a secret in it. So each engine
// is told the secrets that other documents of its site have held, and none of another site's.

import { logFault } from "../../shared/faults.ts";
import { siteOf } from "./access.ts";
import type { Frame } from "./engine-port.ts";
import type { Session } from "./session.ts";

export async function tellSecrets(frame: Frame): Promise<void> {
  const { siteSecrets } = frame.tab.session.state;
  if (!siteSecrets) return;
  const site = siteOf((await frame.page.document.info()).origin);
  const secrets = siteSecrets.filter((held) => held.site === site).map(({ secret }) => secret);
  if (secrets.length) await frame.page.document.learnSecrets(secrets);
  // A frame that is still connecting is not told of a secret that is found meanwhile.
  if (frame.tab.session.state.siteSecrets !== siteSecrets) await tellSecrets(frame);
}

/** A document has found a secret in one of its fields. */
export function shareSecret(session: Session, secret: string, origin: string): void {
  session.learnSecret(secret);
  const site = siteOf(origin);
  const known = new Set(session.masker.all);
  const earlier = session.state.siteSecrets?.filter((held) => known.has(held.secret)) ?? [];
  if (!site || earlier.some((held) => held.site === site && held.secret === secret)) return;
  session.update({ siteSecrets: [...earlier, { site, secret }] });
  for (const tab of session.tabs.values()) for (const frame of tab.frames.connected) tellSecrets(frame).catch(logFault);
}
