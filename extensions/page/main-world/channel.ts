// Messages between the content script and the companion in the page's world. They travel as DOM events, which arrive at
// once. The page can read and forge them, so they carry nothing that it does not already control.

import { dispatchOn, listenOn } from "./natives.ts";

// Taken before the page can replace them.
const { parse, stringify } = JSON;

export class Channel<Message> {
  constructor(private readonly type: string) {}

  send(message: Message): void {
    dispatchOn(document, new CustomEvent(this.type, { detail: stringify(message) }));
  }

  listen(listener: (message: Message) => void, signal?: AbortSignal): void {
    listenOn(document, this.type, (event) => listener(parse((event as CustomEvent<string>).detail)), { signal });
  }
}

/** A question that the companion answers before `ask` returns. */
export class Question<Answer> {
  private readonly asking: Channel<true>;
  private readonly answering: Channel<Answer>;

  constructor(private readonly type: string) {
    this.asking = new Channel(`${type}?`);
    this.answering = new Channel(type);
  }

  answerWith(answer: () => Answer): void {
    this.asking.listen(() => this.answering.send(answer()));
  }

  /** The same as `ask`, as a script for the page's world. */
  get script(): string {
    const [asking, answering] = [`${this.type}?`, this.type].map((type) => stringify(type));
    return `((answer, hear = ({ detail }) => (answer = JSON.parse(detail))) => (
      document.addEventListener(${answering}, hear, { once: true }),
      document.dispatchEvent(new CustomEvent(${asking}, { detail: "true" })), answer))()`;
  }

  /** Nothing if there is no companion. */
  ask(): Answer | undefined {
    let answer: Answer | undefined;
    const asked = new AbortController();
    this.answering.listen((given) => {
      answer = given;
    }, asked.signal);
    this.asking.send(true);
    asked.abort();
    return answer;
  }
}

/** Whether an action is under way. */
export const acting = new Channel<boolean>("omw:acting");
