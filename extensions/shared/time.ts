export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Stands where an answer did not come in time. It is neither a yes nor a no. */
export const NO_ANSWER = Symbol("no answer");

/** The answer to a question, or `NO_ANSWER`. */
export async function answerWithin<T>(milliseconds: number, question: Promise<T>): Promise<T | typeof NO_ANSWER> {
  const answered = await atMost(
    milliseconds,
    question.then((value) => ({ value })),
  );
  return answered ? answered.value : NO_ANSWER;
}

/** Waits for work that can be done without. Where its lateness would be reported as a fact, use `answerWithin`. */
export async function atMost<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}

export class Deadline {
  private readonly end: number;

  constructor(milliseconds: number) {
    this.end = performance.now() + milliseconds;
  }

  get left(): number {
    return Math.max(0, this.end - performance.now());
  }
}
