import { answerDialog } from "../answer.ts";

if (!("omwConsent" in globalThis)) Reflect.set(globalThis, "omwConsent", answerDialog);
