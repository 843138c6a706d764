let turn: object | undefined;

/** Stays the same until the current script ends, before which the page cannot change. */
export function currentTurn(): object {
  if (!turn) {
    turn = {};
    queueMicrotask(() => {
      turn = undefined;
    });
  }
  return turn;
}

/** Remembers a function's answers for the current turn. */
export function briefly<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let answers: Map<Key, Value> | undefined;
  return (key) => {
    if (!answers) {
      answers = new Map();
      queueMicrotask(() => {
        answers = undefined;
      });
    }
    const known = answers.get(key);
    if (known !== undefined) return known;
    const answer = compute(key);
    answers.set(key, answer);
    return answer;
  };
}

/** `briefly`, for a question about the whole document. */
export function onceATurn<Value>(compute: () => Value): () => Value {
  const remembered = briefly(() => ({ value: compute() }));
  return () => remembered(undefined).value;
}
