// For a daemon on another machine: uploads go ahead of a command as bytes, and the files that it made are fetched.

import { createWriteStream } from "node:fs";
import { lstat, mkdir, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { encode, type Fields, type Paths } from "./arguments.js";
import { MAX_UPLOAD_BYTES } from "./catalog.gen.js";
import { OmwError, unsent } from "./error.js";
import { command, type Line, readJson, send, unlessRefused } from "./transport.js";

interface Parcel {
  id: string;
  path: string;
}

/** `folder` takes the files that the request gives no path. */
export async function commandRemotely(line: Line, request: Fields, paths: Paths, folder: string): Promise<Fields> {
  for (const path of paths.written) {
    if (await lstat(path).catch(() => undefined))
      throw unsent("file_exists", `${JSON.stringify(path)} already exists`, "give another path, or none");
  }
  const uploads: Record<string, unknown> = {};
  for (const path of new Set(paths.read)) if (!paths.written.includes(path)) uploads[path] = await sendFile(line, path);
  const reply = await command(line, encode({ ...request, remote: { folder, uploads } }));
  for (const parcel of (reply.files ?? []) as Parcel[]) {
    await fetchFile(line, parcel).catch((cause: unknown) => {
      const message = `the action ran, but its file did not reach ${JSON.stringify(parcel.path)}`;
      throw new OmwError({ code: "outcome_unknown", message }, { cause });
    });
  }
  return reply;
}

async function sendFile(line: Line, path: string): Promise<unknown> {
  const unusable = (cause: NodeJS.ErrnoException): never => {
    throw unsent("invalid_args", `cannot use ${JSON.stringify(path)}: ${cause.code}`, undefined, { cause });
  };
  const info = await stat(path).catch(unusable);
  if (!info.isFile()) throw unsent("invalid_args", `cannot use ${JSON.stringify(path)}: not a regular file`);
  if (info.size > MAX_UPLOAD_BYTES)
    throw unsent("request_too_large", `the files are larger than ${MAX_UPLOAD_BYTES >> 20} MiB in all`);
  const bytes = await readFile(path).catch(unusable);
  const reply = await send(line, `/files?name=${encodeURIComponent(basename(path))}`, bytes).catch((cause: unknown) => {
    if (!(cause instanceof OmwError && cause.code === "outcome_unknown")) throw cause;
    const broken = `the connection ended while ${JSON.stringify(path)} was sent`;
    throw Object.assign(unsent("command_not_sent", broken, undefined, { cause }), { name: cause.name });
  });
  return unlessRefused(reply).id;
}

async function fetchFile(line: Line, { id, path }: Parcel): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const reply = await send(line, `/files/${encodeURIComponent(id)}`, undefined, async (response) => {
    if (response.statusCode !== 200) return readJson(response);
    await pipeline(response, createWriteStream(path, { flags: "wx", mode: 0o600 })).catch(
      async (error: NodeJS.ErrnoException) => {
        if (error.code !== "EEXIST") await rm(path, { force: true });
        throw error;
      },
    );
    return {};
  });
  unlessRefused(reply);
}
