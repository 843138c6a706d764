// The last look at a reply, for secrets that a page has repeated.

import { maskCredentials } from "../shared/credentials.ts";
import type { Masker } from "../shared/masker.ts";
import { words } from "../shared/text.ts";

const OMWS_OWN = words("id type code path");
/** These hold addresses and traffic. A page's own text is left as a person would read it. */
const TRAFFIC = words("url popupUrl title message entries errors requests requestHeaders responseHeaders requestBody");

export function masked<T>(value: T, masker: Masker, isTraffic = false): T {
  if (typeof value === "string") return (isTraffic ? maskCredentials(masker.mask(value)) : masker.mask(value)) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => masked(item, masker, isTraffic)) as T;
  const fields = Object.entries(value).map(([key, inner]) => [
    key,
    OMWS_OWN.has(key) ? inner : masked(inner, masker, isTraffic || TRAFFIC.has(key)),
  ]);
  return Object.fromEntries(fields);
}
