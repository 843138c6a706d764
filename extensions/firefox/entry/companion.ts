import { startCompanion } from "../../page/main-world/companion.ts";
import { installHooks } from "../hooks/install.ts";
import { isInView } from "../hooks/presence.ts";

startCompanion(installHooks, isInView);
