import type { Handlers } from "../command/command.ts";
import { captureActions } from "./capture.ts";
import { cdpActions } from "./cdp.ts";
import { choiceActions } from "./choices.ts";
import { dataActions } from "./data.ts";
import { dialogActions } from "./dialogs.ts";
import { dragActions } from "./drag.ts";
import { frameActions } from "./frames.ts";
import { handoffActions } from "./handoff.ts";
import { keyboardActions } from "./keyboard.ts";
import { logActions } from "./logs.ts";
import { navigationActions } from "./navigation.ts";
import { pickActions } from "./pick.ts";
import { pointerActions } from "./pointer.ts";
import { presetActions } from "./presets.ts";
import { readingActions } from "./reading.ts";
import { routeActions } from "./routes.ts";
import { scriptActions } from "./scripts.ts";
import { tabActions } from "./tabs.ts";
import { valueActions } from "./values.ts";
import { waitActions } from "./wait.ts";

/** The type check fails if the catalog has an action that is not here. */
export const handlers: Handlers = {
  ...captureActions,
  ...cdpActions,
  ...choiceActions,
  ...dataActions,
  ...dialogActions,
  ...frameActions,
  ...handoffActions,
  ...keyboardActions,
  ...valueActions,
  ...dragActions,
  ...navigationActions,
  ...pointerActions,
  ...presetActions,
  ...pickActions,
  ...routeActions,
  ...readingActions,
  ...logActions,
  ...scriptActions,
  ...tabActions,
  ...waitActions,
};
