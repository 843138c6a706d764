// The page that shows the record of what sessions did.
import { catalog, type Deed, type SessionActivity } from "../../protocol.gen.ts";
import { button, byId, connect, drawRows, make, onPress, text, translate } from "../page.ts";

const REFRESH_MS = 2000;
const time = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "medium" });
/** The sessions that the person has opened or closed, by name. */
const unfolded = new Map<string, boolean>();

function deedRow({ atMs, action, place = "", outcome }: Deed): HTMLElement {
  return make(
    "tr",
    "",
    make("td", "when note", time.format(atMs)),
    make("td", "", `${action} `, make("span", "note", catalog[action]?.changesPage ? "" : text("read_only"))),
    make("td", "place", place),
    make("td", outcome === "ok" ? "ok" : "failed", outcome === "ok" ? text("done") : outcome),
  );
}

function sessionCard({
  session,
  label,
  tabId,
  title,
  deeds,
  isLatest,
}: SessionActivity & { isLatest: boolean }): HTMLElement {
  const head = make(
    "tr",
    "",
    ...["when", "what", "where", "outcome"].map((name) => make("th", "", text(`column_${name}`))),
  );
  const rows = make("tbody", "");
  const details = make(
    "details",
    "",
    make(
      "summary",
      "",
      make("strong", "", label),
      " ",
      make("bdi", "note", title || (deeds.findLast(({ place }) => place)?.place ?? "")),
    ),
    make("table", "", make("thead", "", head), rows),
  );
  // Thousands of rows are drawn only for a session that is looked at.
  const fill = (): void => rows.replaceChildren(...(details.open ? deeds.toReversed().map(deedRow) : []));
  details.open = unfolded.get(session) ?? isLatest;
  fill();
  details.addEventListener("toggle", () => {
    unfolded.set(session, details.open);
    fill();
  });
  const item = make("li", "card", details);
  if (tabId !== undefined) item.append(button(text("show_tab"), () => ask({ showTab: tabId }), "show"));
  item.dataset.session = session;
  return item;
}

translate();
document.title = `${text("activity")} · oh-my-webbridge`;
const ask = connect(({ record }) => {
  if (record) {
    byId("empty").hidden = record.sessions.length > 0;
    drawRows(
      byId("record"),
      record.sessions.map((each, at) => ({ ...each, isLatest: at === 0 })),
      sessionCard,
    );
  }
});
const look = (): void => void (document.hidden || ask({ record: "read" }));
ask({ record: "read" });
setInterval(look, REFRESH_MS);
onPress(byId("clear"), () => ask({ record: "clear" }));
