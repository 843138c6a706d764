// Gives what a page copies for an agent to that agent, and leaves the person's clipboard alone. Runs in the page's world.

import { Channel } from "./channel.ts";
import { wrap } from "./wrap.ts";

export const copied = new Channel<string>("omw:copied");

export function catchCopies(isForAgent: () => boolean): void {
  wrap(Document.prototype, "execCommand", (original, parameters) => {
    const command = String(parameters[0]).toLowerCase();
    if ((command !== "copy" && command !== "cut") || !isForAgent()) return original(...parameters);
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    const init = { clipboardData: new DataTransfer(), bubbles: true, cancelable: true, composed: true };
    const event = new ClipboardEvent(command, init);
    const isPlain = (focused ?? document).dispatchEvent(event);
    copied.send(isPlain ? selectedIn(focused) : (event.clipboardData?.getData("text/plain") ?? ""));
    if (isPlain && command === "cut") original("delete");
    return true;
  });
  // Only a secure page has it.
  if (!window.Clipboard) return;
  wrap(Clipboard.prototype, "writeText", async (original, [text]) =>
    isForAgent() ? copied.send(String(text)) : original(text),
  );
  wrap(Clipboard.prototype, "write", async (original, [items]) => {
    if (!isForAgent()) return original(items);
    const [item] = items;
    const type = ["text/plain", "text/html"].find((wanted) => item?.types.includes(wanted));
    copied.send(item && type ? await (await item.getType(type)).text() : "");
  });
}

function selectedIn(focused: Element | null): string {
  const { value, selectionStart, selectionEnd } = (focused ?? {}) as Partial<HTMLInputElement>;
  return value?.slice?.(selectionStart ?? 0, selectionEnd ?? 0) || String(getSelection() ?? "");
}
