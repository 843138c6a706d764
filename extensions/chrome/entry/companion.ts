import { startCompanion } from "../../page/main-world/companion.ts";

startCompanion();
