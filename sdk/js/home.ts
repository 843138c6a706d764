import { readFile } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import { ADDRESS, NAME } from "./catalog.gen.js";
import { unsent } from "./error.js";

/** Finds the configuration directory as protocol/home does, which follows Go's os.UserConfigDir. */
export function findHome(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  if (env.OMW_HOME) return resolve(env.OMW_HOME);
  const missing = (reason: string) => unsent("bad_config", `no configuration directory: ${reason}`, "set OMW_HOME");
  const below = (variable: string, ...folders: string[]) => {
    const base = env[variable];
    if (!base) throw missing(`${variable} is not set`);
    return join(base, ...folders, NAME);
  };
  if (platform === "win32") return below("AppData");
  if (platform === "darwin") return below("HOME", "Library", "Application Support");
  if (!env.XDG_CONFIG_HOME) return below("HOME", ".config");
  if (!isAbsolute(env.XDG_CONFIG_HOME)) throw missing("XDG_CONFIG_HOME is a relative path");
  return below("XDG_CONFIG_HOME");
}

export function findAddress({ OMW_PORT = "" }: NodeJS.ProcessEnv): string {
  const port = OMW_PORT.trim();
  if (!port) return ADDRESS;
  if (/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65535) return `127.0.0.1:${Number(port)}`;
  throw unsent("bad_config", `OMW_PORT must be a number from 1 to 65535, not ${JSON.stringify(port)}`);
}

const TOKEN = /^[\da-f]{64}$/i;
/** By the first byte of a byte order mark. */
const ENCODINGS: Record<number, string> = { 255: "utf-16le", 254: "utf-16be" };
const COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g;

/** A client that has OMW_TOKEN takes the daemon to be on another machine. */
export function givenToken({ OMW_TOKEN = "" }: NodeJS.ProcessEnv): string {
  const token = OMW_TOKEN.trim().toLowerCase();
  if (!token || TOKEN.test(token)) return token;
  throw unsent("bad_config", "OMW_TOKEN must be the 64 hex characters that omw connection prints");
}

export async function readToken(home: string): Promise<string> {
  const path = join(home, "config.json");
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ENOENT") throw unsent("bad_config", `cannot read ${path}: ${cause.code}`, undefined, { cause });
    throw unsent("not_running", `no daemon has run with ${home} as its directory`, "run omw start, or set OMW_HOME");
  });
  try {
    // The daemon takes the file as an editor or PowerShell saved it. TextDecoder drops a byte order mark.
    const text = new TextDecoder(ENCODINGS[bytes[0] ?? 0]).decode(bytes);
    const strict = text.replace(COMMENT, "$1").replace(/,(?=\s*[}\]])/g, "");
    const token = (JSON.parse(strict) as { token: string }).token.trim();
    if (TOKEN.test(token)) return token;
  } catch {
    // The parser's own message would quote the token.
  }
  const message = `${path} is damaged: it must be JSON with a token of 64 hex characters`;
  throw unsent("bad_config", message, "repair it, or move it away to start afresh");
}
