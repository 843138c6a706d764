// Runs in the tab that shows the PDF, so it fetches with just that tab's cookies.

import { pdfText } from "../../pdf/text.ts";
import { toWire } from "../../shared/failure.ts";
import { type FileText, fetchFile } from "../../shared/file-text.ts";

Reflect.set(
  globalThis,
  "omwPdf",
  (url: string): Promise<FileText> =>
    fetchFile(url, "include").then(
      ({ bytes }) => pdfText(bytes),
      (error) => ({ error: toWire(error) }),
    ),
);
