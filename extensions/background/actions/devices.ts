// The devices that `emulate` knows by name.

import { Failure } from "../../shared/failure.ts";
import type { Device } from "../tab/tab.ts";

const SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
const IPHONE = `Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) ${SAFARI}`;
const IPAD = `Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) ${SAFARI}`;
const ANDROID =
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

/** Names, the screen's width and height in CSS pixels, its pixel ratio, and the user agent. */
const DEVICES: [string[], number, number, number, string][] = [
  [["iPhone SE"], 375, 667, 2, IPHONE],
  [["iPhone 14", "iPhone 13", "iPhone 12"], 390, 844, 3, IPHONE],
  [["iPhone 15", "iPhone 16", "iPhone 15 Pro", "iPhone 14 Pro", "iPhone", "phone", "mobile"], 393, 852, 3, IPHONE],
  [["iPhone 15 Pro Max", "iPhone 14 Pro Max"], 430, 932, 3, IPHONE],
  [["Pixel 8", "Pixel 7", "Pixel", "Android"], 412, 915, 2.625, ANDROID],
  [["Galaxy S24", "Galaxy S23", "Galaxy"], 360, 780, 3, ANDROID],
  [["iPad Mini"], 744, 1133, 2, IPAD],
  [["iPad", "iPad Air", "tablet"], 820, 1180, 2, IPAD],
  [["iPad Pro"], 1024, 1366, 2, IPAD],
  [["laptop"], 1366, 768, 1, ""],
  [["desktop"], 1920, 1080, 1, ""],
  [["none"], 0, 0, 0, ""],
];

function folded(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

export function deviceNamed(typed: string): Device {
  const wanted = folded(typed).replace(/landscape$/, "");
  const found = DEVICES.find(([names]) => names.some((name) => folded(name) === wanted));
  if (!found) {
    const hint = `give width and height, or one of: ${DEVICES.map(([[name]]) => name).join(", ")}`;
    throw new Failure("invalid_args", `omw knows no device ${JSON.stringify(typed)}`, hint);
  }
  const [, across, down, deviceScaleFactor, userAgent] = found;
  const [width, height] = wanted === folded(typed) ? [across, down] : [down, across];
  return { width, height, deviceScaleFactor, mobile: userAgent !== "", userAgent };
}
