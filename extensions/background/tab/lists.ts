// The compiled filter lists, in memory only while some tab filters.

import { FiltersEngine, Request } from "@ghostery/adblocker";
import { keptUnlessFailed } from "../../shared/kept.ts";

export type ResourceType =
  | "main_frame"
  | "sub_frame"
  | "stylesheet"
  | "script"
  | "image"
  | "font"
  | "media"
  | "xmlhttprequest"
  | "ping"
  | "other";

export interface Resource {
  url: string;
  type: ResourceType;
  /** The document that asks for it. */
  sourceUrl: string;
}

const KEEP_MS = 30_000;

function unpack(name: string): Promise<Response> {
  return fetch(chrome.runtime.getURL(`filters/${name}.packed`)).then(
    ({ body }) => new Response(body?.pipeThrough(new DecompressionStream("gzip"))),
  );
}

export class Lists {
  private readonly generic = keptUnlessFailed(
    async (): Promise<Record<"classes" | "ids" | "hrefs", string[]>> => (await unpack("generic.json")).json(),
  );

  constructor(private readonly engine: FiltersEngine) {}

  blocks(resource: Resource): boolean {
    return this.engine.match(Request.fromRawDetails(resource)).match;
  }

  /** A style sheet that hides the page's advertisements. */
  async hidingFor(url: string): Promise<string> {
    const { hostname, domain } = Request.fromRawDetails({ url });
    const wanted = {
      getBaseRules: true,
      getRulesFromDOM: true,
      getRulesFromHostname: true,
      getInjectionRules: false,
      getExtendedRules: false,
    };
    return this.engine.getCosmeticsFilters({ url, hostname, domain, ...wanted, ...(await this.generic()) }).styles;
  }
}

const loaded = keptUnlessFailed(
  async () => new Lists(FiltersEngine.deserialize(await (await unpack("engine.bin")).bytes())),
);
let release: ReturnType<typeof setTimeout> | undefined;
const users = new Set<object>();

export function useLists(user: object): Promise<Lists> {
  users.add(user);
  clearTimeout(release);
  return loaded();
}

export function leaveLists(user: object): void {
  if (!users.delete(user) || users.size) return;
  release = setTimeout(loaded.forget, KEEP_MS);
}
