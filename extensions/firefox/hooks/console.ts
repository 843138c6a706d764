import { wrap } from "../../page/main-world/wrap.ts";
import type { ConsoleEntry } from "../../protocol.gen.ts";
import { CONSOLE_METHODS, consoleLevel, consoleText } from "../../shared/console-text.ts";

/** Chrome previews this many properties of an object, and this many items of an array. */
const PREVIEW = { properties: 5, items: 100 };

export function hookConsole(report: (entry: ConsoleEntry) => void): void {
  for (const method of CONSOLE_METHODS.filter((name) => name in console)) {
    wrap(console, method as "log", (original, parameters: unknown[]) => {
      const shown = method === "assert" ? parameters.slice(1) : parameters;
      if (method !== "assert" || !parameters[0])
        report({ level: consoleLevel(method) ?? "log", text: consoleText(shown.map(describe)) });
      original(...parameters);
    });
  }
  addEventListener("error", ({ error, message }) =>
    report({ level: "error", text: `Uncaught ${error ? describe(error) : message}` }),
  );
  addEventListener("unhandledrejection", ({ reason }) =>
    report({ level: "error", text: `Uncaught (in promise) ${describe(reason)}` }),
  );
}

/** Reads no getter, so that logging has no effect that it would not have had. */
function describe(value: unknown): string {
  if (
    typeof value !== "object" ||
    value === null ||
    value instanceof Error ||
    value instanceof Date ||
    value instanceof RegExp
  )
    return String(value);
  if (value instanceof Element) return `${value.localName}${value.id && `#${value.id}`}`;
  const isArray = Array.isArray(value);
  const names = Object.keys(value);
  const limit = isArray ? PREVIEW.items : PREVIEW.properties;
  const items = names.slice(0, limit).map((name) => {
    const inner: unknown = Object.getOwnPropertyDescriptor(value, name)?.value;
    const text =
      typeof inner === "string" ? JSON.stringify(inner) : typeof inner === "object" && inner ? "…" : String(inner);
    return isArray ? text : `${name}: ${text}`;
  });
  const listed = [...items, ...(names.length > limit ? ["…"] : [])].join(", ");
  return isArray ? `[${listed}]` : `{${listed}}`;
}
