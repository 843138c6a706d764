// A page may reformat a value, but not cut it, drop it or keep the old one.

const SEPARATORS = /[\s\-\u2010-\u2015().,/_:+'’]/gu;

function significant(text: string): string {
  return text.normalize("NFKC").replace(SEPARATORS, "").toLowerCase();
}

/** The numbers that the text could mean, with either a point or a comma as its decimal mark. */
function amounts(text: string): number[] {
  const digits = /^[^\d-]{0,4}(-?)[^\d-]{0,4}(\d[\d\s.,'’]*)\D{0,5}$/.exec(text.replace("−", "-"));
  if (!digits) return [];
  const [, sign = "", body = ""] = digits;
  return [body.replace(/[^\d.]/g, ""), body.replace(/[^\d,]/g, "").replace(",", ".")].flatMap((plain, index) =>
    // A grouping mark is followed by three digits.
    (index === 0 ? /,(?!\d{3}\b)/ : /\.(?!\d{3}\b)/).test(body) ? [] : Number(sign + plain),
  );
}

/** How much a page may add around a value: a country code, a currency or a unit. */
const AFFIX = 4;

export function holdsValue(wanted: string, got: string, before: string): boolean {
  if (got === wanted) return true;
  if (wanted.trim() === "") return !/[\p{L}1-9]/u.test(got) || (got !== before && significant(got).length <= AFFIX);
  if (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(wanted.trim())) {
    if (amounts(got).includes(Number(wanted))) return true;
    // Without its sign or point it is another number; so is one that gained a decimal mark.
    if (/[-.]/.test(wanted) || /^\D*[\d,]+\.\d{2}\D*$/.test(got)) return false;
  }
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
    if (fits && added.length <= AFFIX && (added === "" || added !== significant(before))) return true;
  }
  return false;
}
