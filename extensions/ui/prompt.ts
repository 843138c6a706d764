// The popup's prompt: suggestions in turn, held while the person is at them, and kept once edited.
import { ignoreRefusal } from "../shared/failure.ts";
import { byId, text } from "./page.ts";
import { type PageTraits, readTraits, suggestionsFor } from "./suggestions.ts";

const TURN_MS = 6000;
const COPIED_MS = 1500;

export class Prompt {
  private readonly field = byId<HTMLTextAreaElement>("prompt");
  private prompts: string[] = [];
  private shown = 0;
  private edited = false;
  private turning: ReturnType<typeof setInterval> | undefined;
  private latest = 0;

  constructor() {
    this.field.addEventListener("input", () => {
      this.edited = true;
    });
    const copy = byId("copy");
    copy.addEventListener("click", async () => {
      await navigator.clipboard.writeText(this.field.value);
      copy.textContent = text("copied");
      setTimeout(() => {
        copy.textContent = text("copy");
      }, COPIED_MS);
    });
  }

  async suggestFor({ id: tabId = -1, url = "", title = "" }: chrome.tabs.Tab): Promise<void> {
    const request = ++this.latest;
    // From the address at once, since a busy page may be slow to say what it holds.
    this.offer({ url, title });
    const [read] = await chrome.scripting
      .executeScript({ target: { tabId }, func: readTraits })
      .catch((error) => ignoreRefusal(error) ?? []);
    if (read?.result && request === this.latest) this.offer({ url, title, ...read.result });
  }

  private offer(traits: PageTraits): void {
    this.prompts = suggestionsFor(traits).map((name) => text(`prompt_${name}`, traits.url, traits.selection ?? ""));
    this.show(0);
    clearInterval(this.turning);
    this.turning = setInterval(
      () => byId("prompt-box").matches(":hover, :focus-within") || this.show(this.shown + 1),
      TURN_MS,
    );
  }

  private show(index: number): void {
    if (this.edited) return;
    this.shown = index % this.prompts.length;
    this.field.value = this.prompts[this.shown] ?? "";
  }
}
