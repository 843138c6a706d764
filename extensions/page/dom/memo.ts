/** Remembers a function's answers until the current script ends, before which the page cannot change. */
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
