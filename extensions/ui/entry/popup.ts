import type { PanelView, SessionView } from "../../background/panel.ts";
import { isWebUrl } from "../../shared/urls.ts";
import {
  allowScripts,
  armSoon,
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
import { Prompt } from "../prompt.ts";
import { drawQuestions } from "../questions.ts";

let view: PanelView | undefined;
let activeTabId = -1;
let activeUrl = "";
const shownHandoffs = new Set<string>();

function render(): void {
  if (!view) return;
  const { link, sessions, settings } = view;
  showStatus(view);
  byId("connected").hidden = link !== "connected";
  byId("pause").hidden = !view.paired && !settings.paused;
  setText(byId("pause"), text(settings.paused ? "resume" : "pause"));
  setText(byId("settings"), text(link === "unpaired" ? "set_up" : "settings"));
  showScripts(view);

  const owner = sessions.find(({ tabIds }) => tabIds.includes(activeTabId));
  const isOffered = view.offeredTabs.includes(activeTabId);
  const state = !owner
    ? isOffered
      ? "tab_offered"
      : "tab_free"
    : owner.workingIn.includes(activeTabId)
      ? "tab_working"
      : "tab_controlled";
  byId("this-tab").dataset.state = state;
  setText(byId("this-tab"), text(state, owner?.label ?? ""));

  byId("offer").hidden = owner !== undefined || !isWebUrl(activeUrl);
  setText(byId("offer"), text(isOffered ? "take_back" : "offer"));
  drawQuestions(sessions, ask);
  // A popup is at most 600 pixels high.
  byId("prompt-box").hidden = sessions.some(({ questions, handoff }) => questions.length || handoff);
  void drawSessions(sessions.filter(({ tabIds, stopped, questions }) => tabIds.length || stopped || questions.length));
}

type Row = Pick<SessionView, "name" | "label" | "stopped" | "handoff" | "currentTabId"> & { title: string };

async function drawSessions(sessions: SessionView[]): Promise<void> {
  const asked = view;
  const tabs = await chrome.tabs.query({});
  if (asked !== view) return;
  const rows = sessions.map(({ name, label, stopped, handoff, currentTabId, tabIds }): Row => {
    const title = tabs.find(({ id }) => id === currentTabId)?.title ?? "";
    const more = tabIds.length > 1 ? ` +${tabIds.length - 1}` : "";
    return { name, label, stopped, handoff, currentTabId, title: title + more };
  });
  drawRows(byId("sessions"), rows, sessionRow);
  byId("sessions-section").hidden = rows.length === 0;
}

function sessionRow({ name, label, stopped, handoff, currentTabId, title }: Row): HTMLElement {
  const control = stopped
    ? button(text("resume"), () => ask({ resume: name }), "resume")
    : button(text("stop"), () => ask({ stop: name }), "stop");
  control.ariaLabel = `${control.textContent} ${label}`;
  const detail =
    currentTabId === undefined || !title
      ? make("span", "note", stopped ? text("stopped") : "")
      : Object.assign(
          button(title, () => ask({ showTab: currentTabId }), "show"),
          { title: text("show_tab") },
        );
  const item = make("li", "", Object.assign(make("span", "name", label), { title: name }), control, detail);
  item.dataset.session = name;
  if (!handoff) return item;
  const answer = (status: "done" | "cancelled") => (): void => ask({ handoff: handoff.id, status });
  const request = make(
    "div",
    "request",
    make("p", "", handoff.message),
    button(text("done"), answer("done"), "primary done"),
    button(text("cancel"), answer("cancelled"), "cancel"),
  );
  if (!shownHandoffs.has(handoff.id)) armSoon(request.querySelectorAll("button"));
  shownHandoffs.add(handoff.id);
  item.append(request);
  return item;
}

async function followActiveTab(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  activeTabId = tab?.id ?? -1;
  activeUrl = tab?.incognito ? "" : (tab?.url ?? "");
  render();
  if (tab) await prompt.suggestFor(tab);
}

translate();
const prompt = new Prompt();
const ask = connect((latest) => {
  view = latest;
  render();
});
onPress(byId("offer"), () => ask({ offer: activeTabId, offered: !view?.offeredTabs.includes(activeTabId) }));
onPress(byId("activity"), () => chrome.tabs.create({ url: "activity.html" }));
onPress(byId("pause"), () => ask({ change: { paused: !view?.settings.paused } }));
byId("settings").addEventListener("click", () => chrome.runtime.openOptionsPage());
byId("allow-scripts").addEventListener("change", () => allowScripts(byId("allow-scripts").checked, ask));
chrome.tabs.onActivated.addListener(followActiveTab);
chrome.tabs.onUpdated.addListener((tabId, { status, title }) =>
  tabId === activeTabId && status === "complete" ? followActiveTab() : title && render(),
);
void followActiveTab();
