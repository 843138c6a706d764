// What the extension's pages share: their text, and the line to the background.
import type { Choices, PanelRequest, PanelView } from "../background/panel.ts";

export function text(name: string, ...details: string[]): string {
  return chrome.i18n.getMessage(name, details);
}

export function byId<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Leaves an element alone when nothing changed, so that a screen reader does not repeat it. */
export function setText(element: Element, content: string): void {
  if (element.textContent !== content) element.textContent = content;
}

export function translate(): void {
  document.documentElement.lang = text("language");
  for (const element of document.querySelectorAll<HTMLElement>("[data-text]"))
    element.textContent = text(element.dataset.text ?? "");
}

export type Ask = (request: PanelRequest) => void;

export function connect(render: (view: PanelView) => void): Ask {
  let port: chrome.runtime.Port | undefined;
  const open = (): chrome.runtime.Port => {
    if (port) return port;
    port = chrome.runtime.connect();
    port.onMessage.addListener(render);
    // The browser ends an idle background, and a new connection starts it again.
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      port = undefined;
      setTimeout(open, 200);
    });
    return port;
  };
  open();
  return (request) => open().postMessage(request);
}

export function showStatus({ link, mismatch }: PanelView): void {
  byId("status").dataset.link = link;
  setText(byId("status"), text(`status_${link}`));
  setText(
    byId("advice"),
    mismatch ? text(`advice_update_${mismatch.older}`, ...mismatch.versions) : text(`advice_${link}`),
  );
}

type Switch = { [Name in keyof Choices]: Choices[Name] extends boolean ? Name : never }[keyof Choices] & string;

export function bindSwitch(id: string, name: Switch, ask: Ask): void {
  byId(id).addEventListener("change", () => ask({ change: { [name]: byId(id).checked } }));
}

/** Call from a click: a browser grants an optional permission only then. */
export async function allowScripts(wanted: boolean, ask: Ask): Promise<void> {
  const permissions = chrome.runtime.getManifest().optional_permissions as
    | chrome.runtime.ManifestPermission[]
    | undefined;
  const granted = wanted && permissions ? chrome.permissions.request({ permissions }) : undefined;
  // Stored before the answer, since the browser's prompt closes a popup. Scripts need both.
  ask({ change: { allowScripts: wanted } });
  if (granted) ask({ change: { allowScripts: await granted } });
}

export function showScripts({ settings, scriptsGranted, offersScripts }: PanelView): void {
  byId("allow-scripts").checked = settings.allowScripts && scriptsGranted;
  byId("allow-scripts").disabled = !offersScripts;
  byId("allow-scripts").title = offersScripts ? "" : text("no_scripts");
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...content: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

/** The second click of a double click does nothing: by then another button may be under the pointer. */
export function onPress(element: HTMLElement, work: () => void): void {
  element.addEventListener("click", ({ detail }) => detail < 2 && work());
}

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  const made = Object.assign(make("button", className, label), { type: "button" });
  onPress(made, onClick);
  return made;
}

/** How long buttons that have just appeared or moved take no press, since it was meant for something else. */
const ARMING_MS = 500;

export function armSoon(buttons: Iterable<HTMLButtonElement>): void {
  const all = [...buttons];
  for (const each of all) each.disabled = true;
  setTimeout(() => {
    for (const each of all) each.disabled = false;
  }, ARMING_MS);
}

const drawn = new WeakMap<Element, string>();

/**
 * Draws a list's rows again if their data differs, and tells whether it did. The focus stays in its session's row, or
 * else in its place in the list.
 */
export function drawRows<Row>(list: HTMLElement, rows: Row[], draw: (row: Row) => HTMLElement): boolean {
  const data = JSON.stringify(rows);
  if (drawn.get(list) === data) return false;
  drawn.set(list, data);
  const at = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const [key, place] = [
    (list.children[at] as HTMLElement | undefined)?.dataset.session,
    buttonsOf(list.children[at]).indexOf(document.activeElement as HTMLButtonElement),
  ];
  const made = rows.map(draw);
  list.replaceChildren(...made);
  const buttons =
    at < 0
      ? []
      : buttonsOf(made.find(({ dataset }) => key !== undefined && dataset.session === key) ?? made[at] ?? made.at(-1));
  (buttons[place] ?? buttons.at(-1))?.focus();
  return true;
}

function buttonsOf(row: Element | undefined): HTMLButtonElement[] {
  return [...(row?.querySelectorAll("button") ?? [])];
}
