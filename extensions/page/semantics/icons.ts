// What an icon stands for, as far as its markup tells.

import { oneLine } from "../../shared/text.ts";
import { descendants } from "../dom/tree.ts";
import { isSeen, viewOf } from "./view.ts";

const STYLE_WORDS = "fw|solid|regular|light|brands|lg|sm|xs|\\dx|button|btn|only|wrapper|container|label|modifier|spin";
const ICON_CLASS = new RegExp(
  `(?:^|\\s)(?:fa|bi|mdi|ion|ti|pi|ri|lucide|feather|[\\w-]*icons?)[-_]+(?!(?:${STYLE_WORDS})(?:\\s|$))([a-z][\\w-]*)|(?:^|\\s)([a-z][\\w-]*?)[-_]icon(?:\\s|$)`,
);
/** How many elements of a control or a cell are looked at. */
const LOOKED_AT = 12;

/** A font that draws a word such as "delete" as its picture. */
export function isIconFont(element: Element): boolean {
  return /icon|symbols|awesome/i.test(getComputedStyle(element).fontFamily.split(",")[0] ?? "");
}

function nameInMarkup(icon: Element): string | undefined {
  const attribute = (name: string): string | undefined => icon.getAttribute(name) || undefined;
  const [, prefixed, suffixed] = ICON_CLASS.exec(attribute("class") ?? "") ?? [];
  const file = attribute(icon.localName === "use" ? "href" : "src") ?? attribute("xlink:href");
  return (
    attribute("alt") ??
    attribute("aria-label") ??
    attribute("title") ??
    (icon.localName === "title" ? icon.textContent : undefined) ??
    attribute("data-icon") ??
    /^(\w+)Icon$/.exec(attribute("data-testid") ?? "")?.[1] ??
    prefixed ??
    suffixed ??
    (icon.firstElementChild || !icon.textContent.trim() || !isIconFont(icon) ? undefined : icon.textContent) ??
    (file?.startsWith("data:") ? undefined : /([\w-]+)(\.\w+)?(\?.*)?$/.exec(file ?? "")?.[1])
  );
}

/** The names of the icons that show in an element, or that it is. */
export function iconsIn(element: Element): string[] {
  const shows = (at: Element): boolean => {
    const drawn = at.localName === "title" ? (at.parentElement ?? at) : at;
    return drawn.checkVisibility({ visibilityProperty: true }) && (viewOf(element).faded || !viewOf(drawn).faded);
  };
  const names = [element, ...descendants(element).take(LOOKED_AT)].flatMap((at) => {
    const name = oneLine(nameInMarkup(at) ?? "");
    return name && shows(at) ? name : [];
  });
  return [...new Set(names)];
}

/** Whether an item shows a tick, although no attribute says that it is chosen. */
export function showsTick(item: Element): boolean {
  const icon = item.querySelector("svg, i, img, [class*='icon']");
  if (!icon || icon.textContent.trim()) return false;
  if (iconsIn(icon).some((name) => /(^|[-_ ])(check(mark|ed)?|tick)($|[-_ ])/i.test(name))) return true;
  // An icon that has no name counts if the same one is kept unseen in the item beside it.
  const twins = [item.previousElementSibling, item.nextElementSibling].map((other) =>
    other?.localName === item.localName ? other.querySelector(icon.localName) : undefined,
  );
  const isHiddenTwin = (twin: Element | null | undefined): boolean =>
    twin?.innerHTML === icon.innerHTML && !isSeen(twin) && !viewOf(twin.parentElement).faded;
  return twins.some(isHiddenTwin) && isSeen(icon) && !item.matches(":hover");
}
