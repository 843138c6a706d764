import { Failure } from "./failure.ts";

export function staleRef(number: number, cause: string): Failure {
  return new Failure("stale_ref", `@e${number} ${cause}`, "take a new snapshot and use its refs");
}
