// The cards on which the person answers what sessions ask for.
import type { SessionView } from "../background/panel.ts";
import type { Answer } from "../background/person/questions.ts";
import type { Question } from "../background/tab/session.ts";
import { type Ask, armSoon, button, byId, drawRows, make, text } from "./page.ts";

export function drawQuestions(sessions: SessionView[], ask: Ask): void {
  const list = byId<HTMLElement>("questions");
  const rows = sessions.flatMap(({ label, questions }) => questions.map((question) => ({ label, ...question })));
  list.hidden = rows.length === 0;
  if (drawRows(list, rows, (row) => card(row, ask))) armSoon(list.querySelectorAll("button"));
}

function card({ id, label, site, tab }: Question & { label: string }, ask: Ask): HTMLElement {
  const answers: Answer[] = tab ? ["lend", "decline"] : ["session", "always", "never", "all"];
  const choice = (answer: Answer, at: number): HTMLElement =>
    button(text(`answer_${answer}`), () => ask({ question: id, answer }), at ? answer : `${answer} primary`);
  const item = make(
    "li",
    "card",
    make("p", "", text(tab ? "question_tab" : "question_site", label)),
    make("p", "subject", make("bdi", "", tab?.title || site)),
    make("p", "note", text(tab ? "question_tab_help" : "question_site_help", site)),
    make("div", "answers", ...answers.map(choice)),
  );
  item.dataset.site = site;
  return item;
}
