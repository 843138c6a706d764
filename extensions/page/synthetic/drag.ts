// Native drag and drop, as events.

import { platform } from "../dom/platform.ts";
import { is, lineage } from "../dom/tree.ts";

export class Drag {
  private over: Element | undefined;
  private accepted = false;

  private constructor(
    private readonly source: Element,
    private readonly dataTransfer: DataTransfer,
  ) {}

  /** Begins a drag from the pressed element, if it can be dragged and the page agrees. */
  static from(pressed: Element, init: MouseEventInit): Drag | undefined {
    const source = lineage(pressed).find((at) => (at as HTMLElement).draggable);
    if (!source) return undefined;
    const drag = new Drag(source, new DataTransfer());
    const url = is(source, "a") ? source.href : is(source, "img") ? source.src : "";
    for (const type of url ? ["text/uri-list", "text/plain"] : [])
      platform.asPage(drag.dataTransfer).setData(type, url);
    return drag.fire(source, "dragstart", init) ? drag : undefined;
  }

  private fire(target: Element, type: string, init: MouseEventInit): boolean {
    const [buttons, cancelable] = [type === "dragstart" ? 1 : 0, type !== "dragleave" && type !== "dragend"];
    return target.dispatchEvent(
      new DragEvent(type, { ...init, buttons, cancelable, detail: 0, dataTransfer: this.dataTransfer }),
    );
  }

  moveOver(target: Element, init: MouseEventInit): void {
    this.fire(this.source, "drag", init);
    if (target !== this.over) {
      this.fire(target, "dragenter", { ...init, relatedTarget: this.over });
      if (this.over) this.fire(this.over, "dragleave", { ...init, relatedTarget: target });
      this.over = target;
    }
    this.accepted = !this.fire(target, "dragover", init);
  }

  cancel(): void {
    this.accepted = false;
    this.drop({ bubbles: true, composed: true });
  }

  drop(init: MouseEventInit): void {
    if (this.over) this.fire(this.over, this.accepted ? "drop" : "dragleave", init);
    this.fire(this.source, "dragend", init);
  }
}
