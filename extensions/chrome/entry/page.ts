import { Layer } from "../../overlay/layer.ts";
import { Picker } from "../../overlay/picker.ts";
import { nextTask, usePlatform } from "../../page/dom/platform.ts";
import { server } from "../../page/serve.ts";
import { DOCUMENT_KEY } from "../document-key.ts";
import { ChromeExtras } from "../extras.ts";

/** Chrome gives no frames to a cross-site frame that is out of view. */
const NO_FRAME_MS = 50;

if (!(DOCUMENT_KEY in globalThis)) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  Reflect.set(globalThis, DOCUMENT_KEY, key);
  let extras: ChromeExtras | undefined;
  usePlatform({
    shadowRoot: (element) =>
      (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null) ?? null,
    isDownload: ({ downloadRequest }) => downloadRequest !== null,
    async nextFrame() {
      await new Promise((resolve) => {
        requestAnimationFrame(resolve);
        // A hidden tab's timers fire once a second; the background's are on time.
        if (document.hidden) chrome.runtime.sendMessage({ pause: NO_FRAME_MS }).then(resolve, resolve);
        else setTimeout(resolve, NO_FRAME_MS);
      });
      await nextTask();
    },
    onFrame: (callback) => void requestAnimationFrame(callback),
    focus: (element) => extras?.focus(element),
    fileTransfer(files) {
      const transfer = new DataTransfer();
      for (const file of files) transfer.items.add(file);
      return transfer;
    },
    catchUp() {},
    hasRealInput: true,
    mouseId: 1,
    asPage: (object) => object,
    clipboardEvent(type, data) {
      const clipboardData = new DataTransfer();
      for (const [format, text] of Object.entries(data)) clipboardData.setData(format, text);
      return new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
    },
  });
  chrome.runtime.onConnect.addListener(
    server((_, { target, action }) => {
      extras = new ChromeExtras(key, action);
      return { driver: extras, layer: new Layer(), picker: new Picker(target) };
    }),
  );
}
