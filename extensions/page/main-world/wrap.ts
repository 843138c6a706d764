type Callable = (...parameters: never[]) => unknown;
type Parts<F> = F extends (...parameters: infer P) => infer R ? { parameters: P; result: R } : never;

/** Replaces a method with a proxy, which keeps its name, length and native look. Returns what puts it back. */
export function wrap<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  instead: (
    original: (...parameters: Parts<Owner[Name]>["parameters"]) => Parts<Owner[Name]>["result"],
    parameters: Parts<Owner[Name]>["parameters"],
    receiver: Owner,
  ) => Parts<Owner[Name]>["result"],
): () => void {
  const original = owner[name];
  const proxy = new Proxy(original as Callable, {
    apply: (target, receiver, parameters) =>
      instead(
        (...given) => Reflect.apply(target, receiver, given),
        parameters as Parts<Owner[Name]>["parameters"],
        receiver,
      ),
  });
  Reflect.set(owner, name, proxy);
  return () => void (owner[name] === proxy && Reflect.set(owner, name, original));
}
