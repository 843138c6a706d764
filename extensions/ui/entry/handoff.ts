// The window in which the person answers a session's handoff.
import { armSoon, byId, connect, onPress, setText, text, translate } from "../page.ts";

const id = new URLSearchParams(location.search).get("id") ?? "";

translate();
const ask = connect(({ sessions }) => {
  const session = sessions.find(({ handoff }) => handoff?.id === id);
  if (!session) return;
  setText(byId("title"), text("handoff_title", session.label));
  setText(byId("message"), session.handoff?.message ?? "");
});
armSoon(document.querySelectorAll("button"));
onPress(byId("done"), () => ask({ handoff: id, status: "done" }));
onPress(byId("cancel"), () => ask({ handoff: id, status: "cancelled" }));
