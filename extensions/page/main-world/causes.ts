// Tells what an action caused from what the page was doing anyway. The web has no context that follows a callback, so
// each callback is noted as it is scheduled. A task of unknown origin counts as the action's.

/** One action, or the loading of the document. */
export interface Round {
  readonly isLoad: boolean;
  /** When its work last changed the page or got an answer. */
  fruitAt: number;
}

export interface Cause {
  /** Absent for what was running before, or has been given up on. */
  readonly round?: Round;
  /** When the chain of callbacks that leads here began. */
  readonly since: number;
}

export const UNRELATED: Cause = { since: 0 };

/** Promises that a callback resolves go on in its name for this many steps. */
const MICROTASKS = 30;
const defer = queueMicrotask.bind(window);

export class Causes {
  round: Round | undefined;
  private running: { cause: Cause } | undefined;
  private thrower: Cause | undefined;
  /** The cause of the events that an object will fire, such as a request's. */
  private readonly sources = new WeakMap<object, Cause>();

  get current(): Cause {
    const target = window.event?.target;
    const ofEvent = target && this.sources.get(target);
    return ofEvent || this.running?.cause || { round: this.round, since: performance.now() };
  }

  isOfRound(cause: Cause): boolean {
    return this.round !== undefined && cause.round === this.round;
  }

  assign(source: object, cause: Cause): void {
    this.sources.set(source, cause);
  }

  of(source: object): Cause {
    return this.sources.get(source) ?? this.current;
  }

  /** Runs a callback. What it throws is reported only after its promises have gone on, and its cause with them. */
  run(cause: Cause, callback: () => void): void {
    this.enter(cause);
    this.thrower = cause;
    callback();
    this.thrower = undefined;
  }

  takeThrower(): Cause {
    const { thrower = this.current } = this;
    this.thrower = undefined;
    return thrower;
  }

  /** Call as a callback begins. */
  enter(cause: Cause): void {
    if (!this.round) return;
    const running = { cause };
    this.running = running;
    const leave = (steps: number): void => {
      if (this.running !== running) return;
      if (steps > 0) defer(() => leave(steps - 1));
      else this.running = undefined;
    };
    leave(MICROTASKS);
  }
}
