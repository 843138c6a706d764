/** An event that a folder announces to those after it, which it may not import. */
export class Signal<Value = void> {
  private readonly listeners = new Set<(value: Value) => void>();

  listen(listener: (value: Value) => void): void {
    this.listeners.add(listener);
  }

  emit(value: Value): void {
    for (const listener of this.listeners) listener(value);
  }
}
