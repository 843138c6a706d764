// Addresses as people type them.
import { Failure } from "./failure.ts";

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
/** Hosts that rarely have a certificate. */
const LOCAL_HOST = /^(localhost|.+\.(localhost|local|test)|[\d.]+|\[.*\]|[^.]+)$/;

export function isWebUrl(url: string): boolean {
  return /^https?:/.test(url);
}

/** The address to open. A bare host gets a scheme. */
export function destination(typed: string): string {
  const text = typed.trim();
  if (text.toLowerCase() === "about:blank") return "about:blank";
  const bare = !HAS_SCHEME.test(text);
  const url = /^\/(?!\/)|^\.|^[^/?#]*\s/.test(text)
    ? null
    : URL.parse(bare ? `http://${text.replace(/^\/\//, "")}` : text);
  if (!url || !isWebUrl(url.href)) {
    const cause = url ? `${url.protocol} addresses cannot be opened` : `${JSON.stringify(typed)} is not an address`;
    throw new Failure("invalid_args", cause, "give an http or https URL, a host, or about:blank");
  }
  if (bare && !LOCAL_HOST.test(url.hostname) && !/^[^/?#]*:80([/?#]|$)/.test(text)) url.protocol = "https:";
  return url.href;
}

/** Tests a tab's address against an exact URL or a host. */
export function addressMatcher(typed: string): (url: string | undefined) => boolean {
  const text = typed.trim();
  const wanted = new URL(destination(text));
  const hasScheme = HAS_SCHEME.test(text);
  const isHost = !hasScheme && !/[/?#]./.test(text);
  return (address) => {
    const url = URL.parse(address ?? "");
    if (!url) return false;
    if (isHost) return url.hostname === wanted.hostname && (!wanted.port || url.port === wanted.port);
    if (!wanted.hash) url.hash = "";
    if (!hasScheme) url.protocol = wanted.protocol;
    return url.href === wanted.href;
  };
}

/** Tests an address against a pattern in which `*` matches anything. */
export function globMatcher(typed: string): (url: string) => boolean {
  const glob = typed.trim();
  const exact = glob.includes("*") ? undefined : URL.parse(glob)?.href;
  const [first = "", ...middle] = glob.split(/\*+/);
  const last = middle.pop();
  // Not a regular expression, whose time would grow by a power of the address's length with each star.
  const matches = (url: string): boolean => {
    if (last === undefined) return url === first;
    let end = first.length;
    for (const part of middle) {
      const start = url.indexOf(part, end);
      if (start < 0) return false;
      end = start + part.length;
    }
    return url.startsWith(first) && url.slice(end).endsWith(last);
  };
  return (url) => url === exact || matches(url) || matches(url.replace(/^https?:\/\//, ""));
}

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}
