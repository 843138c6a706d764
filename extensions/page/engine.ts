// Everything the background can ask of one document, on behalf of one session. Checks return or throw at once;
// the background repeats them, since a background tab's own timers may be throttled.

import { ActionWatch } from "./action-watch.ts";
import { ChangeTracker } from "./changes/change-tracker.ts";
import { Messages } from "./changes/messages.ts";
import { Mutations } from "./changes/mutations.ts";
import { ConsoleRelay } from "./console-relay.ts";
import { Controls } from "./controls.ts";
import { childSeats, ownSeat } from "./dom/frames.ts";
import * as lifecycle from "./dom/lifecycle.ts";
import { useStorage } from "./dom/storage.ts";
import type { Notice } from "./input/input-monitor.ts";
import { PersonsWork } from "./input/persons-work.ts";
import { copied } from "./main-world/clipboard.ts";
import { attended, prompted } from "./main-world/prompts.ts";
import { Refs } from "./outline/refs.ts";
import { Pointing } from "./pointing.ts";
import { cover, uncover } from "./read/covers.ts";
import { contentLoaded, geometry } from "./read/picture.ts";
import { WholePage } from "./read/whole-page.ts";
import { Reads } from "./reading.ts";
import { learnSecrets, noteSecrets, reportSecrets } from "./semantics/secrets.ts";
import { Target } from "./target.ts";
import { WidgetWork } from "./widget-work.ts";

/** What needs no state of the session's. */
const documentPart = {
  ...lifecycle,
  storage: useStorage,
  learnSecrets,
  childSeats,
  ownSeat,
  geometry,
  contentLoaded,
  cover,
  uncover,
};

/** The parts whose methods the background calls, by name. */
export interface EngineParts {
  document: typeof documentPart;
  target: Target;
  controls: Controls;
  widgets: WidgetWork;
  pointing: Pointing;
  reads: Reads;
  wholePage: WholePage;
  action: ActionWatch;
  person: PersonsWork;
  console: ConsoleRelay;
}

export class Engine {
  readonly refs = new Refs();
  readonly parts: EngineParts;
  private readonly mutations: Mutations;
  private readonly closing = new AbortController();

  constructor(notify: (notice: Notice) => void, onTarget: (element: Element) => void) {
    const { refs } = this;
    const { signal } = this.closing;
    const messages = new Messages((missed) => notify({ missed }));
    const mutations = new Mutations((records) => messages.hear(records));
    this.mutations = mutations;
    const tracker = new ChangeTracker(refs, mutations, messages);
    const target = new Target(refs, tracker);
    const action = new ActionWatch(target, tracker, refs, mutations, { notify, onTarget });
    const wholePage = new WholePage();
    // Before the console, whose entries may repeat a secret.
    reportSecrets((secret) => notify({ secret, origin: window.origin }), signal);
    this.parts = {
      console: new ConsoleRelay(notify, signal),
      document: documentPart,
      target,
      controls: new Controls(target),
      widgets: new WidgetWork(target, tracker, refs),
      pointing: new Pointing(target, action, mutations, onTarget),
      reads: new Reads(target, tracker, messages, refs, wholePage),
      wholePage,
      action,
      person: new PersonsWork(
        () => action.isActing,
        (keptDraft) => notify({ keptDraft }),
        signal,
      ),
    };
    copied.listen((text) => notify({ copied: String(text) }), signal);
    mutations.watch(document);
    prompted.listen((prompt) => notify({ prompt }), signal);
    const leaving = ({ destination }: NavigateEvent): void => {
      if (destination.sameDocument) return;
      noteSecrets();
      messages.leave();
      notify({ lastPage: tracker.lastPage() });
    };
    navigation.addEventListener("navigate", leaving, { signal });
  }

  close(): void {
    attended.send(true);
    this.closing.abort();
    uncover();
    this.mutations.stop();
    this.parts.wholePage.end();
    this.parts.action.abandon();
  }
}
