// The window in which the person answers what sessions ask for.
import { connect, text, translate } from "../page.ts";
import { drawQuestions } from "../questions.ts";

translate();
document.title = text("questions_title");
const ask = connect(({ sessions }) => drawQuestions(sessions, ask));
