// Turns a caller's code into one script that gives the same answer in both browsers, with no `eval` for a page's
// policy to forbid.
import { type ModuleDeclaration, type Program, parse, type Statement } from "acorn";
import type { EvaluateResult } from "../../protocol.gen.ts";
import { Failure, messageOf } from "../../shared/failure.ts";

const VALUE = "omw$value";

function tryParse(code: string, asBody: boolean): Program | Error {
  try {
    return parse(code, {
      ecmaVersion: "latest",
      allowAwaitOutsideFunction: asBody,
      allowReturnOutsideFunction: asBody,
    });
  } catch (error) {
    return error as Error;
  }
}

/** The statements that can be the last to run, whose value is therefore the code's. */
function endings(statement: Statement | ModuleDeclaration | null | undefined): { start: number; end: number }[] {
  switch (statement?.type) {
    case "ExpressionStatement":
      return [statement];
    case "BlockStatement":
      return endings(statement.body.findLast(({ type }) => type !== "EmptyStatement"));
    case "IfStatement":
      return [...endings(statement.consequent), ...endings(statement.alternate)];
    case "TryStatement":
      return [...endings(statement.block), ...endings(statement.handler?.body)];
    default:
      return [];
  }
}

function keepingValue(code: string, program: Program): string {
  const last = program.body.findLast(({ type }) => type !== "EmptyStatement");
  return endings(last).reduceRight(
    (text, { start, end }) =>
      `${text.slice(0, start)}${VALUE} = (${text.slice(start, end).replace(/;$/, "")}\n);${text.slice(end)}`,
    code,
  );
}

/** A script that completes with a promise of the outcome. `truthiness` reduces the value to a boolean. */
export function scriptFor(typed: string, truthiness = false): string {
  const isObject = /^\s*\{/.test(typed) && !(tryParse(`(${typed}\n)`, true) instanceof Error);
  const code = isObject ? `(${typed}\n)` : typed;
  const report = `(${reportOutcome})`;
  const asBody = tryParse(code, true);
  if (asBody instanceof Error)
    throw new Failure("evaluation_failed", `SyntaxError: ${messageOf(asBody)}`, "fix the code");
  if (needsFunction(code, asBody)) {
    return `${report}((async () => { let ${VALUE}; ${keepingValue(code, asBody)}\n; return ${VALUE} })(), ${truthiness})`;
  }
  // At the top level, so that `var` and `function` declare globals as they do in the console.
  return `try { let ${VALUE}; ${keepingValue(code, asBody)}\n; ${report}(${VALUE}, ${truthiness}) }
    catch (error) { ${report}({ then(_, fail) { fail(error) } }) }`;
}

function needsFunction(code: string, asBody: Program): boolean {
  if (!/await|return/.test(code)) return false;
  const asScript = tryParse(code, false);
  // `await (x)` also parses as a call in a plain script.
  return (
    asScript instanceof Error || JSON.stringify(asScript, withoutBigInts) !== JSON.stringify(asBody, withoutBigInts)
  );
}

function withoutBigInts(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}

export type Outcome = EvaluateResult & { thrown?: string | { value: unknown } };

export function outcomeOf(outcome: Outcome): EvaluateResult {
  const { thrown } = outcome;
  if (thrown === undefined) return outcome;
  throw new Failure(
    "evaluation_failed",
    typeof thrown === "string" ? thrown : `thrown: ${JSON.stringify(thrown.value)}`,
    "fix the code",
  );
}

/**
 * Runs in the page, from its source text: it may refer to nothing outside itself. Old libraries replace the methods of
 * arrays and objects, so it uses syntax in their place.
 */
async function reportOutcome(pending: unknown, truthiness?: boolean): Promise<Outcome> {
  type Ancestry = { value: unknown; above: Ancestry } | undefined;
  const plain = (value: unknown, above: Ancestry): unknown => {
    if (typeof value === "number") return value - value === 0 ? value : `${value}`;
    if (typeof value === "bigint" || typeof value === "symbol" || typeof value === "function") return String(value);
    if (typeof value !== "object" || value === null) return value;
    for (let at = above; at; at = at.above) if (at.value === value) return "[circular]";
    if (value instanceof Element) return `<${value.localName}${value.id ? `#${value.id}` : ""}>`;
    if (value instanceof Node) return value.nodeName;
    if (value instanceof Window) return "[window]";
    if (value instanceof Error || value instanceof RegExp) return String(value);
    const inner = (each: unknown): unknown => plain(each, { value, above });
    const { toJSON } = value as { toJSON?: unknown };
    const isForAll = toJSON === ([] as { toJSON?: unknown }).toJSON || toJSON === ({} as { toJSON?: unknown }).toJSON;
    if (typeof toJSON === "function" && !isForAll) return inner((value as { toJSON(): unknown }).toJSON());
    if (Symbol.iterator in value) {
      const items: unknown[] = [];
      for (const each of value as Iterable<unknown>) items[items.length] = inner(each);
      return items;
    }
    const own: Record<string, unknown> = { __proto__: null, ...value };
    for (const key in own) own[key] = inner(own[key]);
    return { ...own };
  };
  try {
    const settled = await pending;
    const value = truthiness ? Boolean(settled) : settled;
    return { type: typeof value, value: plain(value, undefined) };
  } catch (error) {
    return {
      type: "undefined",
      thrown: error instanceof Error ? String(error) : { value: plain(error, undefined) },
    };
  }
}
