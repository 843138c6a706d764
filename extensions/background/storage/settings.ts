// What the person controls. Only the extension's own pages change it; no action does.
import type { ManagedSettings, PresetResult } from "../../protocol.gen.ts";
import { ignore } from "../../shared/time.ts";
import { load, save } from "./store.ts";

export interface Settings extends ManagedSettings {
  paused: boolean;
  defaultPreset: PresetResult["name"];
  showActivity: boolean;
  groupTabs: boolean;
  /** The sessions that the person has stopped. */
  stopped: string[];
  /** Whether an agent has ever sent a command, which ends the setup. */
  hasWorked: boolean;
}

export const settings: Settings = {
  token: "",
  profile: "",
  allowScripts: false,
  allowRawCDP: false,
  allowedSites: [],
  paused: false,
  defaultPreset: "none",
  showActivity: true,
  groupTabs: true,
  stopped: [],
  hasWorked: false,
};

/** Whether `omw browser start` runs this browser, and so has chosen its settings. */
export let isManaged = false;

let stored: Partial<Settings> = {};

export async function loadSettings(): Promise<void> {
  const managed = await fetch(chrome.runtime.getURL("managed.json"))
    .then((response): Promise<ManagedSettings> => response.json())
    .catch(ignore);
  isManaged = managed !== undefined;
  stored = (await load<Partial<Settings>>("settings")) ?? {};
  Object.assign(settings, stored, managed);
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  // In force at once, and saved whole, so that two changes in a row cannot undo each other.
  Object.assign(settings, change);
  stored = { ...stored, ...change };
  await save("settings", stored);
}
