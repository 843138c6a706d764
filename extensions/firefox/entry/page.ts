import { Layer } from "../../overlay/layer.ts";
import { Picker } from "../../overlay/picker.ts";
import { usePlatform } from "../../page/dom/platform.ts";
import { server } from "../../page/serve.ts";
import { FirefoxPage } from "../content/page.ts";
import { firefoxPlatform } from "../content/platform.ts";

const INJECTED = "omwInjected";

if (!(INJECTED in globalThis)) {
  Reflect.set(globalThis, INJECTED, true);
  usePlatform(firefoxPlatform);
  chrome.runtime.onConnect.addListener(
    server((tellDriver, { action, target }) => ({
      driver: new FirefoxPage(tellDriver, action),
      layer: new Layer(),
      picker: new Picker(target),
    })),
  );
}
