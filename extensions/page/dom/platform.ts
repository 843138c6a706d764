/** What the engine cannot get from the DOM alone. Each browser's entry point supplies it. */
export interface Platform {
  /** The element's shadow root, open or closed. */
  shadowRoot(element: Element): ShadowRoot | null;
  /** The extension API's id for the frame in an element, where the browser tells it. */
  frameId?(element: Element): number;
  /** Whether the document has asked to go elsewhere, where the background hears of that late. */
  isDeparting?(): boolean;
  /** Whether a navigation will save a file, and leave the document as it is. */
  isDownload(navigation: NavigateEvent): boolean;
  /** Resolves once the page has run its next frame, also in a background tab. */
  nextFrame(): Promise<void>;
  /** Calls back as the next frame begins, where a background tab has frames of its own. */
  onFrame?(callback: () => void): void;
  /** Runs the page's overdue work, where a background tab would put it off. */
  catchUp(): void;
  /** Moves the focus, or takes it away, with the events that a person's doing so would fire. */
  focus(element: HTMLElement | undefined): void;
  /** Files in a form that the page can read. */
  fileTransfer(files: File[]): DataTransfer;
  /** Whether an action's input is the browser's own, and not synthetic. */
  hasRealInput: boolean;
  /** The `pointerId` of the browser's own mouse. */
  mouseId: number;
  /** The page's own view of an object that the engine made. */
  asPage<T extends object>(object: T): T;
  /** A clipboard event whose data the page can read and write. */
  clipboardEvent(type: "copy" | "paste", data: Record<string, string>): ClipboardEvent;
}

export let platform: Platform;

export function usePlatform(chosen: Platform): void {
  platform = chosen;
}

/** Yields to the page's queued work. Unlike a timer, a message is not throttled in a background tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}
