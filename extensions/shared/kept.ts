export interface Kept<T> {
  (): Promise<T>;
  forget(): void;
}

/** Runs `make` once and keeps its promise. A failure is not kept, so the next caller tries again. */
export function keptUnlessFailed<T>(make: () => Promise<T>): Kept<T> {
  let kept: Promise<T> | undefined;
  const forget = (): void => {
    kept = undefined;
  };
  const get = (): Promise<T> => {
    kept ??= make().catch((error) => {
      forget();
      throw error;
    });
    return kept;
  };
  return Object.assign(get, { forget });
}
