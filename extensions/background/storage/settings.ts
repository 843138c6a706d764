// What the person controls. Only the extension's own pages change it; no action does.

import type { ManagedSettings, PresetResult } from "../../protocol.gen.ts";
import { ignoreFailedFetch } from "../../shared/failure.ts";
import { Signal } from "../../shared/signal.ts";
import { load, save } from "./store.ts";

export interface Settings extends ManagedSettings {
  /** The port that the native host named. One that the person has set comes first. */
  hostPort?: number;
  paused: boolean;
  /** Whether agents may use every site and borrow any tab unasked. */
  allSites: boolean;
  /** The sites for which the person has answered Always, and Never. */
  grantedSites: string[];
  refusedSites: string[];
  /** The profile name under which the daemon last knew this browser. */
  connectedAs?: string;
  defaultPreset: PresetResult["name"];
  showActivity: boolean;
  groupTabs: boolean;
  /** The sessions that the person has stopped. */
  stopped: string[];
  /** Whether an agent has ever sent a command, which ends the setup. */
  hasWorked: boolean;
}

const current: Settings = {
  token: "",
  profile: "",
  allowScripts: false,
  allowRawCDP: false,
  allowedSites: [],
  paused: false,
  allSites: false,
  grantedSites: [],
  refusedSites: [],
  defaultPreset: "none",
  showActivity: true,
  groupTabs: true,
  stopped: [],
  hasWorked: false,
};

export const settings: Readonly<Settings> = current;

/** Whether `omw browser start` runs this browser, and so has chosen its settings. */
export let isManaged = false;

export const settingsChanged = new Signal();

let stored: Partial<Settings> = {};

/** `defaults` are those that differ between the browsers, for a person's own profile. */
export async function loadSettings(defaults: Partial<Settings>): Promise<void> {
  // Only a managed browser's copy of the extension has this file.
  const managed = await fetch(chrome.runtime.getURL("managed.json"))
    .then((response): Promise<ManagedSettings> => response.json())
    .catch(ignoreFailedFetch);
  isManaged = managed !== undefined;
  stored = (await load<Partial<Settings>>("settings")) ?? {};
  Object.assign(current, isManaged ? { allSites: true } : defaults, stored, managed);
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  // In force at once, and saved whole, so that two changes in a row cannot undo each other.
  Object.assign(current, change);
  stored = { ...stored, ...change };
  settingsChanged.emit();
  await save("settings", stored);
}
