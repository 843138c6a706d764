// The text of a PDF. pdf.js is large, so this is a script of its own, loaded only for a PDF.

import { getDocument, InvalidPDFException, PasswordException, VerbosityLevel } from "unpdf/pdfjs";
import { Failure, messageOf, toWire } from "../shared/failure.ts";
import type { FileText } from "../shared/file-text.ts";
import { type Gap, missing } from "../shared/gaps.ts";
import { oneLine } from "../shared/text.ts";

const MOST_PAGES = 2000;

type Document = Awaited<ReturnType<typeof getDocument>["promise"]>;

export async function pdfText(data: Uint8Array): Promise<FileText> {
  const gaps: Gap[] = [];
  /** pdf.js asks this for the tables of some East Asian fonts, which omw does not carry. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === "cMapUrl")
        gaps.push(missing("the PDF uses a font whose characters omw cannot name; take a screenshot"));
      throw new Error("not carried");
    }
  }
  const loading = getDocument({
    data,
    BinaryDataFactory,
    useWorkerFetch: false,
    disableFontFace: true,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await loading.promise;
    if (pdf.numPages > MOST_PAGES)
      throw new Failure("result_too_large", `the PDF has over ${MOST_PAGES} pages`, "download it instead");
    const pages: string[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) pages.push(await pageText(pdf, number));
    const blank = pages.filter((page) => !page.length).length;
    if (blank)
      gaps.push(
        missing(`${blank} of the PDF's ${pages.length} pages hold no text, as scanned pages do; take a screenshot`),
      );
    const lines = pages.flatMap((page, at) =>
      pages.length > 1 ? [`[page ${at + 1} of ${pages.length}]`, ...page] : page,
    );
    return { lines, gaps };
  } catch (error) {
    return { error: toWire(explain(error)) };
  } finally {
    await loading.destroy();
  }
}

async function pageText(pdf: Document, number: number): Promise<string[]> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  // What was typed into a form is kept apart from the page's own text.
  const fields: { fieldName?: string; fieldValue?: unknown; password?: boolean }[] = await page.getAnnotations();
  const filled = fields.filter(({ fieldValue, password }) => fieldValue && fieldValue !== "Off" && !password);
  page.cleanup();
  return [...text.split("\n"), ...filled.map(({ fieldName, fieldValue }) => `${fieldName}: ${fieldValue}`)]
    .map(oneLine)
    .filter(Boolean);
}

function explain(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof PasswordException)
    return new Failure(
      "unsupported",
      "the PDF is encrypted, and needs a password",
      "hand the tab to the person, then take a screenshot",
    );
  const cause =
    error instanceof InvalidPDFException ? "it is damaged, or the server now sends something else" : messageOf(error);
  return new Failure("body_unavailable", `the PDF cannot be read: ${cause}`, "take a screenshot, or download it");
}
