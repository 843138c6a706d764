// The setup page and the settings.

import type { Choices, PanelView } from "../../background/panel.ts";
import { USUAL_PORT } from "../../protocol.gen.ts";
import {
  allowScripts,
  bindSwitch,
  button,
  byId,
  connect,
  drawRows,
  make,
  onPress,
  setText,
  showScripts,
  showStatus,
  text,
  translate,
} from "../page.ts";
import { splitSites } from "../site-list.ts";

const LOOK_MS = 2000;
const ALL_SITES = { origins: ["<all_urls>"] };

let paused = false;
let isPinned = false;
/** Where the answer to the latest request belongs. */
let problemId = "problem";
/** Fields whose text the person has changed and not yet saved. */
const edited = new Set<string>();

function render(view: PanelView): void {
  const { settings, problem } = view;
  ({ paused } = settings);
  showStatus(view);
  const steps = {
    daemon: view.daemonSeen,
    pair: view.paired,
    pin: isPinned,
    agent: settings.hasWorked,
  };
  for (const [step, done] of Object.entries(steps)) {
    byId(`step-${step}`).classList.toggle("done", done);
    setText(byId(`step-${step}`).querySelector(".state") as Element, text(done ? "step_done" : "step_open"));
  }
  byId("pairing").hidden = steps.pair;
  byId("all-sites").checked = settings.allSites;
  drawAnswers(view);
  setText(byId("pause"), text(paused ? "resume" : "pause"));
  showScripts(view);
  if (!view.offersScripts) setText(byId("allow-scripts-help"), text("no_scripts"));
  byId("show-activity").checked = settings.showActivity;
  byId("default-preset").value = settings.defaultPreset;
  byId("group-tabs").checked = settings.groupTabs;
  byId("raw-cdp").hidden = !view.offersRawCDP;
  byId("allow-raw-cdp").checked = settings.allowRawCDP;
  byId("raw-cdp-refused").hidden = !settings.allowRawCDP || settings.allowedSites.length === 0;
  if (problem !== undefined) {
    setText(byId(problemId), problem ? text(...problem) : "");
    if (!problem) edited.delete(problemId.replace("-problem", ""));
    setText(byId("sites-saved"), !problem && problemId === "sites-problem" ? text("saved") : "");
    problemId = "problem";
  }
  if (!edited.has("profile")) byId("profile").value = settings.profile;
  if (!edited.has("port")) byId("port").value = String(settings.port || "");
  byId("port").placeholder = String(settings.hostPort ?? USUAL_PORT);
  if (!edited.has("sites")) byId("sites").value = settings.allowedSites.join("\n");
}

function drawAnswers({ settings, sessions }: PanelView): void {
  const rows: { site: string; answer: string; session?: string }[] = [
    ...settings.grantedSites.map((site) => ({ site, answer: text("answer_always") })),
    ...settings.refusedSites.map((site) => ({ site, answer: text("answer_never") })),
    ...sessions.flatMap(({ name, label, grantedSites }) =>
      grantedSites.map((site) => ({ site, answer: text("answered_session", label), session: name })),
    ),
  ];
  byId("no-answers").hidden = rows.length > 0;
  drawRows(
    byId("answers"),
    rows.sort((a, b) => a.site.localeCompare(b.site)),
    ({ site, answer, session }) => {
      const revoke = button(text("revoke"), () => ask({ revoke: site, session }));
      revoke.ariaLabel = `${revoke.textContent} ${site}`;
      const item = make("li", "", make("span", "site", site), make("span", "note", answer), revoke);
      item.dataset.site = site;
      return item;
    },
  );
}

async function look(): Promise<void> {
  isPinned = (await chrome.action.getUserSettings()).isOnToolbar;
  ask({ look: true });
}

async function showAccess(): Promise<void> {
  byId("no-access").hidden = await chrome.permissions.contains(ALL_SITES);
}

function onSubmit(id: string, problem: string, send: () => void): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    problemId = problem;
    setText(byId(problem), "");
    send();
  });
}

translate();
const ask = connect(render);
void look();
setInterval(() => document.hidden || look(), LOOK_MS);

onSubmit("pairing", "problem", () => ask({ pair: byId("code").value }));
onSubmit("profile-form", "profile-problem", () => ask({ change: { profile: byId("profile").value.trim() } }));
onSubmit("port-form", "port-problem", () => {
  // Empty is 0, which leaves the choice to omw. A pasted address gives its port.
  const port = Number(byId("port").value.replace(/^.*:|\/.*$/g, ""));
  ask({ change: { port: Number.isNaN(port) ? -1 : port } });
});
onSubmit("sites-form", "sites-problem", () => {
  const list = splitSites(byId("sites").value);
  if ("entries" in list) ask({ change: { allowedSites: list.entries } });
  else setText(byId("sites-problem"), text("problem_site", list.unclear));
});
for (const id of ["profile", "port", "sites"]) byId(id).addEventListener("input", () => edited.add(id));
byId("sites").addEventListener("input", () => setText(byId("sites-saved"), ""));
onPress(byId("pause"), () => ask({ change: { paused: !paused } }));
byId("allow-scripts").addEventListener("change", () => allowScripts(byId("allow-scripts").checked, ask));
byId("default-preset").addEventListener("change", () =>
  ask({ change: { defaultPreset: byId("default-preset").value as Choices["defaultPreset"] } }),
);
bindSwitch("show-activity", "showActivity", ask);
bindSwitch("all-sites", "allSites", ask);
bindSwitch("group-tabs", "groupTabs", ask);
bindSwitch("allow-raw-cdp", "allowRawCDP", ask);

byId("grant-access").addEventListener("click", () => chrome.permissions.request(ALL_SITES));
chrome.permissions.onAdded.addListener(showAccess);
chrome.permissions.onRemoved.addListener(showAccess);
void showAccess();
