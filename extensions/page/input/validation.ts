// Notices when the browser's own validation stops a form. Its bubble is in no document, so no read would show it.

import { oneLine } from "../../shared/text.ts";
import { focusedElement, is } from "../dom/tree.ts";
import { mention } from "../locate/locate.ts";
import type { Refs } from "../outline/refs.ts";
import { masker } from "../semantics/secrets.ts";
import { isSeen } from "../semantics/view.ts";

type Field = HTMLInputElement;

const LISTED = 5;

/** The browser's own words differ with the browser and its language. */
const REASONS: [keyof ValidityState, (field: Field) => string][] = [
  ["customError", ({ validationMessage }) => masker.abridge(oneLine(validationMessage), 200)],
  ["valueMissing", () => "it is required"],
  ["typeMismatch", ({ type }) => `it is not a valid ${type}`],
  [
    "patternMismatch",
    ({ title, pattern }) => `it is not in the format asked for (${masker.abridge(oneLine(title || pattern), 200)})`,
  ],
  ["tooShort", ({ minLength }) => `it needs at least ${minLength} characters`],
  ["tooLong", ({ maxLength }) => `it takes at most ${maxLength} characters`],
  ["rangeUnderflow", ({ min }) => `it must be at least ${min}`],
  ["rangeOverflow", ({ max }) => `it must be at most ${max}`],
  ["stepMismatch", ({ step }) => `it must be in steps of ${step || 1}`],
];

export class Validation {
  private readonly objections: Event[] = [];
  private wasTried = false;

  constructor(signal: AbortSignal) {
    const options = { capture: true, signal };
    // Scripts also check a form as it is typed in, which stops nothing.
    const tried = (): void => {
      this.wasTried = true;
    };
    addEventListener("click", tried, options);
    addEventListener("keydown", ({ key }) => key === "Enter" && tried(), options);
    addEventListener("invalid", (event) => this.wasTried && this.objections.push(event), options);
    addEventListener("submit", () => this.objections.splice(0), options);
  }

  /** One line for each field that stopped the form. */
  refusals(refs: Refs): string[] {
    const fields = [
      ...new Set(this.objections.filter((event) => !event.defaultPrevented).map(({ target }) => target as Field)),
    ];
    const invalid = fields.filter((field) => field.isConnected && field.validity?.valid === false);
    // The browser shows its bubble at the first such field that can take the focus.
    const isShown = invalid.some(
      (field) => field === focusedElement() || (!isSeen(field) && field.form?.noValidate === false),
    );
    const oneOfEachGroup = invalid.filter(
      (field, at) => !is(field, "input") || field.type !== "radio" || invalid[at - 1]?.name !== field.name,
    );
    return (isShown ? oneOfEachGroup.slice(0, LISTED) : []).map((field) => {
      const reason = REASONS.find(([flag]) => field.validity[flag])?.[1](field) ?? "it is incomplete";
      return `${mention(field, refs.canGiveOut ? refs.of(field) : undefined)} is invalid: ${reason}`;
    });
  }
}
