// Picking a day in the calendar that a read-only field opens.

import { Failure } from "../../shared/failure.ts";
import { holdsDate } from "../../shared/readback.ts";
import type { InputAction } from "../command/act.ts";
import type { Frame } from "../tab/engine-port.ts";
import { Popup } from "./popup.ts";

const HINT = "click it, and choose from what it opens; a calendar also takes YYYY-MM-DD";

/** Returns what the field shows afterwards. `refusal` says what kind of field it is. */
export async function fillByCalendar(
  action: InputAction,
  frame: Frame,
  date: string,
  refusal: string,
): Promise<string> {
  if (!/^\d{4}-\d\d-\d\d$/.test(date)) throw new Failure("element_disabled", refusal, HINT);
  const popup = new Popup(action, frame);
  const { page } = popup;
  await Promise.all([page.beginChoosing(), action.enter(frame)]);
  return popup.during(async () => {
    const { ref, textBefore } = await page.opener();
    if (ref) await popup.click(ref);
    const visited = new Set<string>();
    for (let move = await page.calendarMove(date); move?.kind !== "day"; move = await page.calendarMove(date)) {
      // The popup has to be known, so that it is closed again.
      await page.offer(date);
      if (!move)
        throw new Failure(
          "element_disabled",
          `${refusal} that omw cannot work`,
          "click it, and choose from what it opens",
        );
      if (move.kind === "off" || visited.has(`${move.kind} ${move.month}`))
        throw new Failure(
          "state_mismatch",
          `the calendar does not offer ${date}`,
          "click the field to see the days that it has",
        );
      visited.add(`${move.kind} ${move.month}`);
      await (move.kind === "turn" ? popup.click(move.ref) : popup.replaceText(move.ref, date.slice(0, 4)));
    }
    await page.offer(date);
    await popup.click((await page.calendarMove(date))?.ref ?? "");
    await popup.close();
    const { text } = await page.opener();
    if (holdsDate(date, text, textBefore)) return text;
    throw new Failure("state_mismatch", `the day was pressed, but the field holds ${JSON.stringify(text)}`, HINT);
  });
}
