import { Layer } from "../../overlay/layer.ts";
import { Picker } from "../../overlay/picker.ts";
import { nextTask, usePlatform } from "../../page/dom/platform.ts";
import { focusedElement } from "../../page/dom/tree.ts";
import { server } from "../../page/serve.ts";
import { ChromeExtras, DOCUMENT_KEY } from "../extras.ts";

/** Chrome gives no frames to a cross-site frame that is out of view. */
const NO_FRAME_MS = 50;

if (!(DOCUMENT_KEY in globalThis)) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  Reflect.set(globalThis, DOCUMENT_KEY, key);
  usePlatform({
    shadowRoot: (element) =>
      (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null) ?? null,
    isDownload: ({ downloadRequest }) => downloadRequest !== null,
    async nextFrame() {
      await new Promise((resolve) => {
        requestAnimationFrame(resolve);
        setTimeout(resolve, NO_FRAME_MS);
      });
      await nextTask();
    },
    onFrame: (callback) => void requestAnimationFrame(callback),
    focus: (element) =>
      element ? element.focus({ preventScroll: true }) : (focusedElement() as HTMLElement | null)?.blur(),
    fileTransfer(files) {
      const transfer = new DataTransfer();
      for (const file of files) transfer.items.add(file);
      return transfer;
    },
    catchUp() {},
    hasRealInput: true,
    clipboardEvent(type, data) {
      const clipboardData = new DataTransfer();
      for (const [format, text] of Object.entries(data)) clipboardData.setData(format, text);
      return new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
    },
  });
  chrome.runtime.onConnect.addListener(
    server((_, { target }) => ({ driver: new ChromeExtras(), layer: new Layer(), picker: new Picker(target) })),
  );
}
