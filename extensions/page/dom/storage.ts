import type { StorageArgs, StorageResult } from "../../protocol.gen.ts";

export function useStorage({ cmd, kind, name = "", value = "" }: StorageArgs): StorageResult {
  const storage = kind === "session" ? sessionStorage : localStorage;
  if (cmd === "set") storage.setItem(name, value);
  else if (cmd === "remove") storage.removeItem(name);
  else if (cmd === "clear") storage.clear();
  if (cmd === "get" || cmd === "set") return { value: storage.getItem(name) };
  if (cmd !== "list") return {};
  const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "").sort();
  return { items: Object.fromEntries(names.map((key) => [key, storage.getItem(key) ?? ""])) };
}
