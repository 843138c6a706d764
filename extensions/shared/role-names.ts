// The roles of WAI-ARIA 1.2, by kind.
import { words } from "./text.ts";

export const CONTROL_ROLES = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio
  option radio searchbox slider spinbutton switch tab textbox treeitem`);

export const CELL_ROLES = words("cell columnheader gridcell rowheader");
export const LANDMARK_ROLES = words("banner complementary contentinfo form main navigation region search");

export const ALL_ROLES: ReadonlySet<string> = new Set([
  ...CONTROL_ROLES,
  ...LANDMARK_ROLES,
  ...words(`alert alertdialog application article blockquote caption cell code columnheader definition deletion dialog
    directory document emphasis feed figure generic grid gridcell group heading img insertion list listitem log mark
    marquee math menu menubar meter none note paragraph progressbar radiogroup row rowgroup rowheader scrollbar
    separator status strong subscript superscript table tablist tabpanel term time timer toolbar tooltip tree treegrid`),
]);
