// A command's wait for the person's answer.

import { atMost, Deadline } from "../../shared/time.ts";
import { activityChanged } from "../person/activity.ts";
import { ask, isOpen, type Subject, withdraw } from "../person/questions.ts";
import { siteOf, Unapproved } from "../tab/access.ts";
import type { Tab } from "../tab/tab.ts";
import type { Command } from "./command.ts";

/** The share of its time that a command waits. The rest is for its work, after a late answer. */
const WAITING_SHARE = 2 / 3;
/** A single sign-on passes through pages that go on by themselves, and nobody is asked about those. */
const PASSING_MS = 1000;

const waiters = new Set<() => void>();
activityChanged.listen(() => {
  for (const waiter of waiters) waiter();
});

async function until(command: Command, condition: () => boolean, milliseconds: number): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const waiter = (): void => void ((condition() || command.finished.aborted) && resolve());
  waiters.add(waiter);
  waiter();
  await atMost(milliseconds, promise).finally(() => waiters.delete(waiter));
  command.requireWanted();
  return condition();
}

const patience = new WeakMap<Command, Deadline>();

/** Asks, and tells whether the question was settled in time. It is withdrawn if `tab` goes on to another page. */
export async function settles(command: Command, subject: Subject, tab?: Tab): Promise<boolean> {
  const { session } = command;
  const time = patience.get(command) ?? new Deadline(command.deadline.left * WAITING_SHARE);
  patience.set(command, time);
  const hasLeft = (): boolean => tab !== undefined && (siteOf(tab.url) !== subject.site || !session.tabs.has(tab.id));
  const isOver = (): boolean => hasLeft() || !isOpen(session, subject);
  if (tab && command.dispatched && (await until(command, isOver, Math.min(PASSING_MS, time.left)))) return true;
  ask(session, subject);
  const isSettled = await until(command, isOver, time.left);
  if (hasLeft()) withdraw(session, subject);
  command.requireRunning();
  return isSettled;
}

/** Does work that may meet a site on which the person has not decided. If it `mayRepeat`, it starts again once they have. */
export async function withApproval<T>(command: Command, work: () => Promise<T>, mayRepeat: () => boolean): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Unapproved && mayRepeat())) throw error;
      const { site } = error;
      const showing = command.session.tabs.values().find(({ url }) => siteOf(url) === site);
      if (!(await settles(command, { site }, siteOf(command.destination ?? "") === site ? undefined : showing)))
        throw error;
    }
  }
}

export function awaitsApproval(url: string): string {
  return `the tab is on ${siteOf(url)}, and the person has been asked whether you may use that site; tell them, then take a snapshot, which waits for their answer`;
}
