// How much a log keeps, so that a page need not send more.

export const KEPT = 500;
export const TEXT_LIMIT = 2000;
