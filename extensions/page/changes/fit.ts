// Shortens a list of lines to a number of characters: first its long lists, then its tail, saying so each time.

import { CONTROL_ROLES } from "../../shared/role-names.ts";
import { lineage, parentOf } from "../dom/tree.ts";
import { type Line, spell } from "../outline/line.ts";
import { masker } from "../semantics/secrets.ts";

export interface Entry {
  readonly line: Line;
  /** What stands before the line, and after it. */
  readonly mark?: string;
  readonly remark?: string;
}

const LONG_LIST = 8;
/** The rows of a form are alike too, and each has to be filled in. */
const LONG_FORM = 30;
const ITEMS_KEPT = [20, 10, 5, 3];
const LONGEST_TEXT = [400, 120];
/** The share of the room that the first lines get. The rest is for the fields, buttons and headings after them. */
const LEAD = 0.7;
const REF_AND_BREAK = 9;

export function cutLine({ owner, depth }: Line, words: string): Entry {
  return { line: { owner, depth, role: "…", name: "", states: ` ${words}`, actionable: false } };
}

/** With `always`, long lists are cut even if they would fit. */
export function fit(entries: readonly Entry[], room: number, always = false): Entry[] {
  const [roomy = 0, tight = 0] = LONGEST_TEXT;
  let fitted = entries.map((entry) => shortened(entry, roomy));
  if (!always && sizeOf(fitted) <= room) return fitted;
  const places = placesInLists(entries);
  for (const kept of ITEMS_KEPT) {
    fitted = withListsCut(entries, places, kept).map((entry) => shortened(entry, kept > 5 ? roomy : tight));
    if (sizeOf(fitted) <= room) return fitted;
  }
  return withTailCut(fitted, room);
}

export function sizeOf(entries: readonly Entry[]): number {
  const size = ({ line, mark = "", remark = "" }: Entry): number =>
    spell(line).length +
    mark.length +
    remark.length +
    2 * Math.min(line.depth, 4) +
    (line.actionable ? REF_AND_BREAK : 2);
  return entries.reduce((sum, entry) => sum + size(entry), 0);
}

function shortened(entry: Entry, longest: number): Entry {
  const { name, states, ownName = name } = entry.line;
  if (name.length <= longest && states.length <= 2 * longest) return entry;
  return {
    ...entry,
    line: { ...entry.line, ownName, name: masker.abridge(name, longest), states: masker.abridge(states, 2 * longest) },
  };
}

interface Place {
  /** The items of the list that the entries come from. */
  items: Map<Element, number>;
  index: number;
}

/** For each entry, its places in the long lists that it is part of, outermost first. */
function placesInLists(entries: readonly Entry[]): Place[][] {
  const kindOf = (element: Element): string => `${element.localName}.${element.classList[0]}`;
  const lists = new Map<Element, Map<string, Map<Element, number>>>();
  const forms = new Set<Map<Element, number>>();
  const places = entries.map(({ line }) =>
    lineage(line.owner)
      .map((item): Place => {
        const parent = parentOf(item) ?? item;
        const kinds = lists.get(parent) ?? new Map<string, Map<Element, number>>();
        const items = kinds.get(kindOf(item)) ?? new Map<Element, number>();
        lists.set(parent, kinds.set(kindOf(item), items));
        if (!items.has(item)) items.set(item, items.size);
        if (/^(textbox|combobox|spinbutton|radio)$/.test(line.role)) forms.add(items);
        return { items, index: items.get(item) ?? 0 };
      })
      .toArray()
      .reverse(),
  );
  // Paragraphs and sections of one kind are no list: each says something else.
  const isList = ({ items }: Place): boolean =>
    items.size >= (forms.has(items) ? LONG_FORM : LONG_LIST) &&
    !/^(p|h\d|section)$/.test(items.keys().next().value?.localName ?? "");
  return places.map((all) => all.filter(isList));
}

function withListsCut(entries: readonly Entry[], places: Place[][], kept: number): Entry[] {
  const said = new Set<Place["items"]>();
  return entries.flatMap((entry, at) => {
    const items = places[at]?.find(({ index, items }) => index >= kept && items.size > kept + 1)?.items;
    if (!items) return entry;
    return said.has(items) ? [] : said.add(items) && cutLine(entry.line, `${items.size - kept} more like these`);
  });
}

function withTailCut(entries: readonly Entry[], room: number): Entry[] {
  const isNeeded = ({ line: { role } }: Entry): boolean =>
    role === "heading" || (CONTROL_ROLES.has(role) && !/^(link|option|gridcell)$/.test(role));
  const kept: Entry[] = [];
  let left = room - 60;
  let cutAt: number | undefined;
  const reserved = Math.min(room * (1 - LEAD), sizeOf(entries.filter(isNeeded)));
  for (const entry of entries) {
    const size = sizeOf([entry]);
    if (kept.length && left - size < reserved) cutAt ??= kept.length;
    if (cutAt !== undefined && (size > left || !isNeeded(entry))) continue;
    // Its parents may have been left out.
    kept.push(cutAt === undefined ? entry : { ...entry, line: { ...entry.line, depth: 0 } });
    left -= size;
  }
  const [first] = entries;
  if (cutAt === undefined || !first) return kept;
  const words = `${entries.length - kept.length} more lines; find or snapshot has them`;
  return kept.toSpliced(cutAt, 0, cutLine({ ...first.line, depth: 0 }, words));
}
