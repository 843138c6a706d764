// How much the person has had to do with a tab, which decides whether it may be closed.

/** `shown` is a tab that was put in front of the person; `used`, one that they went to themselves. */
export type AttentionLevel = "none" | "shown" | "used";

export class Attention {
  private showing = false;

  constructor(
    private current: AttentionLevel,
    private readonly onChange: () => void,
  ) {}

  get level(): AttentionLevel {
    return this.current;
  }

  /** Whether the session is bringing the tab to the front, so that its activation is not the person's doing. */
  get isBeingShown(): boolean {
    return this.showing;
  }

  used(): void {
    this.revertTo("used");
  }

  shown(): void {
    if (this.current === "none") this.revertTo("shown");
  }

  /** For an activation that turned out to be the browser's doing. */
  revertTo(level: AttentionLevel): void {
    this.current = level;
    this.onChange();
  }

  showBy<T>(bringToFront: () => Promise<T>): Promise<T> {
    this.shown();
    this.showing = true;
    return bringToFront().finally(() => {
      this.showing = false;
    });
  }
}
