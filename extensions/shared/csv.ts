// RFC 4180, for a file that a spreadsheet will open.

const NUMBER = /^[-+]?\p{Sc}?\d[\d.,'’\u00a0\u202f]*(e[-+]?\d+)? ?[%\p{Sc}]?$|^[-+]?\.\d+$|^-$/iu;
/** Spreadsheets take the full-width forms for these signs too. */
const BEGINS_FORMULA = /^\s*[=+\-@＝＋－＠]/;

function field(shown: string): string {
  const signed = shown.replace(/^−/, "-");
  const text = NUMBER.test(signed) ? signed : BEGINS_FORMULA.test(shown) ? `'${shown}` : shown;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One record. The line feed that completes its line break is the caller's. */
export function csvRecord(cells: readonly string[]): string {
  return `${cells.map(field).join(",") || '""'}\r`;
}
