// Keeps out of a picture what reads keep out of text: legible secrets, and frames of sites that the session may not see.

import { queryPiercing } from "../dom/css.ts";
import { frameToken } from "../dom/frames.ts";
import { isSecret } from "../semantics/secrets.ts";

/** A flat grey box. The page's own `!important` could outrank the background or the shadow, but hardly both. */
const GREY = { filter: "contrast(0)", backgroundColor: "black", boxShadow: "inset 0 0 0 9999px black" };

let covers: Animation[] = [];

/** With `shownFrames`, covers every other frame too. An animation changes nothing that the page could observe as a mutation. */
export function cover(shownFrames?: number[]): void {
  uncover();
  const legible = queryPiercing('input:not([type="password"], [type="checkbox"], [type="radio"]), textarea').filter(
    (field) => (field as HTMLInputElement).value && isSecret(field),
  );
  const frames = shownFrames ? queryPiercing("iframe, frame, object, embed") : [];
  covers = [...legible, ...frames.filter((frame) => !shownFrames?.includes(frameToken(frame)))].map((element) =>
    element.animate([GREY, GREY], { fill: "both" }),
  );
}

export function uncover(): void {
  for (const each of covers.splice(0)) each.cancel();
}
