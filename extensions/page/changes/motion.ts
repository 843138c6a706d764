// The animations that an action began, and that will end.

import { everyMatch } from "../dom/matches.ts";
import { isSeen } from "../semantics/view.ts";
import type { Mutations } from "./mutations.ts";

/** A transition of one of these changes nothing that a read shows. */
const COSMETIC = /color|^background|^border|shadow|^outline|^fill|^stroke|filter|^text-decoration/;

const LARGEST_SPINNER = 80;

function busyElements(): Element[] {
  return everyMatch('[aria-busy="true"], [role="progressbar"]:not([aria-valuenow]), progress:not([value])').filter(
    isSeen,
  );
}

/** It has nothing to read, and is in nothing's way. */
function isRipple(element: Element | null): boolean {
  return (
    element !== null &&
    !element.textContent.trim() &&
    !element.querySelector("input, button, img") &&
    getComputedStyle(element).pointerEvents === "none"
  );
}

export class Motion {
  private readonly unrelated = new WeakSet<Animation | Element>();
  private readonly own = new WeakSet<Animation>();

  constructor(private readonly mutations: Mutations) {}

  ignoringThoseRunning(): this {
    for (const animation of this.running()) {
      this.unrelated.add(animation);
      // A progress bar gets a new transition with each step.
      const target = (animation.effect as KeyframeEffect | null)?.target;
      if (target && animation instanceof CSSTransition && animation.transitionProperty === "width")
        this.unrelated.add(target);
    }
    for (const element of busyElements()) this.unrelated.add(element);
    return this;
  }

  /** Whether one will end within the time left. With `mayBeOwn` false, those that have only now begun are unrelated. */
  endsWithin(milliseconds: number, mayBeOwn: boolean): boolean {
    let ends = false;
    for (const animation of this.running()) {
      const effect = animation.effect as KeyframeEffect;
      if (this.unrelated.has(animation) || this.unrelated.has(effect.target ?? animation)) continue;
      (mayBeOwn || this.own.has(animation) ? this.own : this.unrelated).add(animation);
      const isCosmetic =
        (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) || isRipple(effect.target);
      const [at, end] = [Number(animation.currentTime), Number(effect.getComputedTiming().endTime)];
      const left = (animation.playbackRate < 0 ? at : end - at) / Math.abs(animation.playbackRate);
      ends ||= this.own.has(animation) && !isCosmetic && left < milliseconds;
    }
    return ends;
  }

  /** Whether the page shows that it is at work, by a spinner or a progress bar that it did not show before. */
  get showsBusy(): boolean {
    const spins = (animation: Animation): boolean => {
      const effect = animation.effect as KeyframeEffect;
      const { width = Infinity } = effect.target?.getBoundingClientRect() ?? {};
      const turns = (): boolean =>
        effect.getKeyframes().some(({ transform, rotate }) => rotate || /rotate|matrix/.test(String(transform)));
      return (
        this.own.has(animation) &&
        effect.getTiming().iterations === Infinity &&
        width <= LARGEST_SPINNER &&
        turns() &&
        isSeen(effect.target as Element)
      );
    };
    return this.running().some(spins) || busyElements().some((element) => !this.unrelated.has(element));
  }

  private running(): Animation[] {
    return this.mutations
      .watchedRoots()
      .flatMap((root) => root.getAnimations())
      .filter(({ playState, timeline }) => playState === "running" && timeline instanceof DocumentTimeline);
  }
}
