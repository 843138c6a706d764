import { LAYER_TAG, PARKED_REL } from "../page/dom/tree.ts";
import { AMBER_ICON } from "./mark.ts";

const BLANK_ICON = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>')}`;

/** Shows the amber mark in place of the page's icons, and puts those back. */
export class Favicon {
  private readonly link = Object.assign(document.createElement("link"), {
    className: LAYER_TAG,
    rel: "icon",
    href: AMBER_ICON,
  });
  private readonly parked = new Map<HTMLLinkElement, string>();

  /** Call again to cover icons that the page has added since. */
  show(): void {
    const own = [...(document.head?.querySelectorAll<HTMLLinkElement>('link[rel~="icon" i]') ?? [])].filter(
      (link) => link !== this.link,
    );
    for (const link of own) {
      // Left by an earlier layer.
      if (link.className === LAYER_TAG) {
        link.remove();
        continue;
      }
      this.parked.set(link, link.rel);
      link.rel = link.rel.replace(/(?<!\S)icon(?!\S)/gi, `${PARKED_REL}$&`);
    }
    if (own.length || !this.link.isConnected) document.head?.append(this.link);
  }

  restore(): void {
    if (!this.link.isConnected) return;
    if (this.parked.size) this.link.remove();
    else this.showDefault();
    for (const [link, rel] of this.parked) {
      link.rel = rel;
      // Firefox notices an icon that is inserted, but not a change of rel.
      link.parentNode?.insertBefore(link, link.nextSibling);
    }
    this.parked.clear();
  }

  /** A browser keeps the last icon that it could load, so a page that names none gets its site's, or a blank one. */
  private showDefault(): void {
    this.link.href = BLANK_ICON;
    const usual = Object.assign(new Image(), { src: "/favicon.ico" });
    usual.onload = () => {
      this.link.href = usual.src;
    };
  }
}
