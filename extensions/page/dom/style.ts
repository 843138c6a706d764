import { styleOf } from "./direct.ts";

/** An element's computed style. Each read of the browser's is slow, so each is made once, and only if it is needed. */
export class Style {
  readonly computed: CSSStyleDeclaration;
  readonly display: string;

  private shows: boolean | undefined;
  private tiny: boolean | undefined;
  private breaks: boolean | undefined;
  private ink: string | undefined;

  get visible(): boolean {
    this.shows ??= this.computed.visibility === "visible";
    return this.shows;
  }

  get color(): string {
    this.ink ??= this.computed.color;
    return this.ink;
  }

  /** Whether a line break in its text shows. */
  get keepsBreaks(): boolean {
    this.breaks ??= this.computed.whiteSpaceCollapse !== "collapse";
    return this.breaks;
  }

  /** Whether its text is too small to draw anything. */
  get hasNoFontSize(): boolean {
    this.tiny ??= Number.parseFloat(this.computed.fontSize) < 1;
    return this.tiny;
  }

  constructor(element: Element) {
    this.computed = styleOf(element);
    this.display = this.computed.display;
  }
}
