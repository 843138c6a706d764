import { startCompanion } from "../../page/main-world/companion.ts";
import { installHooks } from "../hooks/install.ts";

startCompanion(installHooks);
