// A control's own `labels` searches the whole document each time, which makes a long page quadratic.

import { words } from "../../shared/text.ts";
import { tagOf } from "./direct.ts";
import { briefly } from "./memo.ts";
import { inOrder } from "./tree.ts";

const LABELABLE = words("button input meter output progress select textarea");

const labelsById = briefly((root: Node) =>
  Map.groupBy((root as ParentNode).querySelectorAll("label"), (label) => label.htmlFor),
);

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!LABELABLE.has(tagOf(element)) && !tagOf(element).includes("-")) return [];
  const labels = element.id ? [...(labelsById(element.getRootNode()).get(element.id) ?? [])] : [];
  for (let around = element.closest("label"); around; around = around.parentElement?.closest("label") ?? null) {
    if (!labels.includes(around)) labels.push(around);
  }
  return inOrder(labels.filter((label) => label.control === element));
}
