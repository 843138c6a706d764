// How a console call reads, whichever browser caught it.

const LEVELS = new Map(
  Object.entries({
    debug: "debug",
    log: "log",
    info: "info",
    warn: "warn",
    warning: "warn",
    error: "error",
    assert: "error",
    trace: "log",
    dir: "log",
    table: "log",
  }),
);

export const CONSOLE_METHODS = [...LEVELS.keys()];

export function consoleLevel(method: string): string | undefined {
  return LEVELS.get(method);
}

/** Joins the arguments, filling a leading format string as the console does. */
export function consoleText([first = "", ...rest]: string[]): string {
  const filled = first.replace(/%[sdifoOc]/g, (slot) => {
    const text = rest.shift();
    return text === undefined ? slot : slot === "%c" ? "" : text;
  });
  return [filled, ...rest].join(" ");
}
