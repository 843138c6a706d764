// Choosing options from a select, or from any widget that shows a list of them.

import type { Offer } from "../../page/widgets/chooser.ts";
import { Failure, hasCode } from "../../shared/failure.ts";
import { quote } from "../../shared/text.ts";
import { Deadline } from "../../shared/time.ts";
import type { InputAction } from "../command/act.ts";
import { nextChange } from "../command/targets.ts";
import type { Frame } from "../tab/engine-port.ts";
import { Popup } from "./popup.ts";

const LOADING_MS = 8000;
const MOST_SCROLLS = 300;
/** If the whole name finds nothing, its start brings up the nearest options. */
const START = 3;

/** Returns the values as read back. Nothing if the choice took the page elsewhere. */
export async function chooseInSelect(
  action: InputAction,
  frame: Frame,
  wanted: string[],
  values: string[],
): Promise<string | string[] | undefined> {
  await action.enter(frame);
  action.trusted = false;
  await action.send(() => frame.page.controls.choose(wanted));
  const chosen = await action.readBack(frame.page.controls.readChoice);
  if (chosen && new Set(chosen.values).symmetricDifference(new Set(values)).size)
    throw new Failure(
      "state_mismatch",
      `the page changed the choice to ${JSON.stringify(chosen.values)}`,
      "look for a message that says why",
    );
  return chosen?.multiple ? chosen.values : chosen?.values[0];
}

/** Returns the options' labels. Nothing if the choice took the page elsewhere. */
export async function chooseInWidget(
  action: InputAction,
  frame: Frame,
  wanted: string[],
  waitMs: number,
): Promise<string | string[] | undefined> {
  const popup = new Popup(action, frame);
  await action.enter(frame);
  return popup
    .during(async () => {
      // Nothing is chosen until all of the options are known to be there.
      if (wanted.length > 1) for (const text of wanted) await find(popup, text, waitMs);
      const picks: { text: string; label: string; wasTaken: boolean }[] = [];
      for (const text of wanted) {
        const { option, label = text, isChosen } = await find(popup, text, waitMs);
        const { text: typed, textBefore } = await popup.page.opener();
        const needsPress = option !== undefined && (!isChosen || (typed !== textBefore && textBefore !== ""));
        if (needsPress) await pressOption(popup, text, option);
        if (popup.hasLeft) return undefined;
        picks.push({ text, label, wasTaken: !needsPress || (await popup.page.pickWasTaken()) });
      }
      const labels = picks.map(({ label }) => label);
      await dropSurplus(popup, labels);
      await popup.close();
      if (popup.hasLeft) return undefined;
      for (const { text, label, wasTaken } of picks) await popup.page.confirm(text, label, wasTaken);
      return labels.length === 1 ? labels[0] : labels;
    })
    .catch((error) =>
      popup.hasLeft && action.events.notices.heard("pointerdown") ? undefined : Promise.reject(error),
    );
}

async function dropSurplus(popup: Popup, labels: string[]): Promise<void> {
  const surplus = await popup.page.surplus(labels);
  for (const text of surplus) {
    const { option } = await popup.page.offer(text);
    if (option) await pressOption(popup, text, option);
  }
  const [kept] = surplus.length ? await popup.page.surplus(labels) : [];
  if (kept === undefined) return;
  const cause = `${quote(kept)} was pressed, but is still chosen too`;
  throw new Failure("state_mismatch", cause, "look for a message that says why");
}

/** A list may draw its options again as the pointer comes over them, which is before any press. */
async function pressOption(popup: Popup, text: string, ref: string): Promise<void> {
  await popup.click(ref).catch(async (error) => {
    const { option } = hasCode(error, "stale_ref") ? await popup.page.offer(text) : ({} as Offer);
    return option ? popup.click(option) : Promise.reject(error);
  });
}

async function find(popup: Popup, text: string, waitMs: number): Promise<Offer> {
  const { page, action } = popup;
  let offer = await page.offer(text);
  const after = async (work: () => Promise<unknown>): Promise<void> => {
    await work();
    offer = await page.offer(text);
    for (
      const patience = new Deadline(Math.min(LOADING_MS, action.command.timeToWait() / 2));
      offer.isLoading && patience.left > 0;
    ) {
      await nextChange(action.tab);
      offer = await page.offer(text);
    }
  };
  const { ref, isCombobox } = await page.opener();
  if (!offer.isOpen && ref) await after(() => popup.click(ref, waitMs));
  if (!offer.isOpen && !offer.search && isCombobox) await after(() => popup.key("ArrowDown"));
  const { search } = offer;
  if (!offer.option && search) {
    await after(() => popup.replaceText(search, text));
    const narrower = offer.search;
    if (!offer.option && narrower && text.length > START)
      await after(() => popup.replaceText(narrower, text.slice(0, START)));
  }
  for (let scrolls = 0; !offer.option && scrolls < MOST_SCROLLS && action.command.timeToWait() > 0; scrolls++) {
    if (!(await page.scrollOptions(scrolls === 0)) && scrolls > 0) break;
    await after(() => action.settleAgain());
  }
  if (!offer.option) await page.requireShown(text);
  return offer;
}
