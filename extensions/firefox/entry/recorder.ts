// Runs after the companion, ahead of the page's own scripts, in a tab whose console is being recorded.
import { commands } from "../channel.ts";

commands.send({ recording: true });
