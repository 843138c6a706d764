// A page may reformat a value, but not cut it, drop it or keep the old one.

const SEPARATORS = /[\s\-\u2010-\u2015().,/_:+'’]/gu;

function significant(text: string): string {
  return text.normalize("NFKC").replace(SEPARATORS, "").toLowerCase();
}

const GROUPED = /^(\d+|\d{1,3}(,\d{2,3})*,\d{3})$/;

/**
 * The numbers that the text could mean, with either a point or a comma as its decimal mark. They are spelled in one
 * way, and not converted, since an account number has more digits than a float.
 */
function amounts(text: string, marks = ".,"): string[] {
  const [, before = "", body = "", after = ""] =
    /^(\D{0,6}?)([.,]?\d(?:[\d\s.,'’]*\d)?)(\D{0,5})$/.exec(text.trim()) ?? [];
  const sign = /[-−]/.test(before) || /^\s*[-−]\s*$/.test(after) ? "-" : "";
  return [...(body ? marks : "")].flatMap((mark) => {
    const [whole = "", fraction = "", extra] = body.replace(/[\s'’]/g, "").split(mark);
    if (extra !== undefined || /\D/.test(fraction) || (whole && !GROUPED.test(whole.replace(/[.,]/g, ",")))) return [];
    return `${sign}${whole.replace(/\D/g, "").replace(/^0+/, "")}.${fraction.replace(/0+$/, "")}`;
  });
}

/** What the field's surroundings say about a value. */
export interface Setting {
  /** What the field held. */
  before: string;
  /** What its widget shows besides it. */
  beside?: string;
  isNumeric?: boolean;
}

/** Nothing if the two texts are not both numbers, or differ only as a phone number and its country code do. */
function isSameNumber(wanted: string, got: string, isNumeric: boolean): boolean | undefined {
  if (!/^[-−]?[$€£]?\s?[\d.,]*\d$/.test(wanted)) return undefined;
  // A point is a decimal mark as programs write it, unless that makes no number.
  const meant = wanted.includes(",") || !amounts(wanted, ".").length ? amounts(wanted) : amounts(wanted, ".");
  const held = amounts(got);
  if (!meant.length) return undefined;
  if (!held.length || got.trim().startsWith("+"))
    return /^\d+$/.test(wanted) || (meant[0]?.endsWith(".") && !wanted.startsWith("-")) ? undefined : false;
  // In a postcode or an account number, the zeros in front count.
  const dropsZeros = /^0\d{2,}$/.test(wanted) && !isNumeric && !got.replace(/\D/g, "").startsWith(wanted);
  return !dropsZeros && meant.some((amount) => held.includes(amount));
}

/** A date or a time whose parts gained or lost a zero in front. */
function isSameDate(wanted: string, got: string): boolean {
  const parts = (text: string): string | undefined =>
    /^\d{1,4}([-/.:]\d{1,4})+$/.test(text) ? text.split(/\D/).map(Number).join() : undefined;
  return /[/:]|\d-\d+-|\..*\./.test(wanted) && parts(wanted) !== undefined && parts(wanted) === parts(got.trim());
}

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** Whether a field shows a day, given as YYYY-MM-DD, in any form. A month's name may be in a language that is not known here. */
export function holdsDate(wanted: string, got: string, before: string): boolean {
  const [year = 0, month = 0, day = 0] = wanted.split("-").map(Number);
  const written = got.replace(/\d+(:\d+)+/, "").match(/\d+/g) ?? [];
  const numbers = written
    .flatMap((digits) => (digits.length === 8 ? [digits.slice(0, 4), digits.slice(4, 6), digits.slice(6)] : digits))
    .map(Number);
  const years = numbers.filter((number) => number > 999);
  if (years.length ? !years.includes(year) : got === before && !numbers.includes(year % 100)) return false;
  if (numbers[0] === year && numbers.length > 2) return numbers[1] === month && numbers[2] === day;
  if (!numbers.includes(day)) return false;
  const named = MONTHS.flatMap((name, at) => (new RegExp(`\\b${name}`, "i").test(got) ? at + 1 : []));
  if (named.includes(month) || numbers.toSpliced(numbers.indexOf(day), 1).includes(month)) return true;
  return got !== before && /\p{L}{3}/u.test(got);
}

/** A phone field may move the dial code to a button beside it, and put a national 0 in its place. */
function isSamePhone(wanted: string, got: string, beside: string): boolean {
  const [all, rest] = [wanted, got].map((text) => text.replace(/\D/g, ""));
  const codes = wanted.startsWith("+") ? (beside.match(/(?<=\+)\d{1,4}/g) ?? []) : [];
  return codes.some((code) => all === code + rest || all === code + rest?.replace(/^0/, ""));
}

/** How much a page may add around a value: a country code, a currency or a unit. */
const AFFIX = 4;

export function holdsValue(wanted: string, got: string, { before, beside = "", isNumeric = false }: Setting): boolean {
  if (got === wanted) return true;
  if (wanted.trim() === "") return !/[\p{L}1-9]/u.test(got) || (got !== before && significant(got).length <= AFFIX);
  if (isSameDate(wanted.trim(), got) || isSamePhone(wanted.trim(), got, beside)) return true;
  const asNumber = isSameNumber(wanted.trim(), got, isNumeric);
  if (asNumber !== undefined) return asNumber;
  const core = significant(wanted);
  if (core === "") return got.replace(/\s/g, "") === wanted.replace(/\s/g, "");
  if (wanted.includes("@") && got.split(".").length < wanted.split(".").length) return false;
  // Whatever was added must stand apart from the value, or 5 could pass as 50.
  const parts = got.split(/(?<=[\p{L}\p{N}])(?![\p{L}\p{N}])|(?<![\p{L}\p{N}])(?=[\p{L}\p{N}])/u).map(significant);
  const whole = parts.join("");
  const edges = new Set([0]);
  let length = 0;
  for (const part of parts) {
    length += part.length;
    edges.add(length);
  }
  for (let start = 0; start <= AFFIX; start++) {
    const added = whole.slice(0, start) + whole.slice(start + core.length);
    const fits = edges.has(start) && edges.has(start + core.length) && whole.startsWith(core, start);
    // The only digits that a page may add are a country code.
    const addsDigits = /\d/.test(added) && !(/^\s*\+/.test(got) && start === added.length);
    if (fits && !addsDigits && added.length <= AFFIX && (added === "" || added !== significant(before))) return true;
  }
  return false;
}

/** Whether typing added its text to a field. A tag field may have turned words into chips beside it. */
export function holdsTyped(
  typed: string,
  before: { text: string; beside: string; hasSelection: boolean },
  after: { text: string; beside: string },
): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const count = (text: string, part: string): number => letters(text).split(letters(part)).length - 1;
  if (!letters(typed)) return after.text !== before.text || after.beside !== before.beside || before.hasSelection;
  const isNumber = /^-?\d*[.,]?\d+$/.test(typed) && /[-.,]/.test(typed) && !before.text;
  if (isNumber) return holdsValue(typed, after.text, { before: "" });
  const gained = (part: string): boolean =>
    count(after.text, part) > (before.hasSelection ? 0 : count(before.text, part));
  const isChip = (word: string): boolean => count(after.beside, word) > count(before.beside, word);
  const words = typed.split(/[,; ]+/).filter(letters);
  return (
    gained(typed) ||
    (words.some(isChip) && words.every((word) => isChip(word) || gained(word))) ||
    (holdsValue(before.text + typed, after.text, { ...after, before: before.text }) && after.text !== before.text)
  );
}
