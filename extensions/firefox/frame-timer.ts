// Firefox slows a hidden tab's timers and frame callbacks to one a second, but not the animations of a tab that is warm.
// An animation of nothing is therefore a timer that keeps time for as long as the tab is awake.

/** Calls back in the first rendered frame after the delay. */
export function afterFrame(delay: number, callback: () => void): Animation {
  const timer = new Animation(new KeyframeEffect(null, null, Math.max(delay, 1)));
  timer.onfinish = callback;
  timer.startTime = performance.now();
  return timer;
}
