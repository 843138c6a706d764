// What counts as listening for a press, for the page's hook and for the debugger that tells it of earlier listeners.

export const PRESSES = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"] as const;

/** An element that listens for more types of event is a framework's root. */
export const MOST_TYPES = 20;

/** Dispatched on an element, to tell of a listener that was added before the hook was there. */
export const EARLIER_LISTENER = "omw:earlier-listener";

/** Dispatched on the element that the page gave the pointer to, with whether it still has it. */
export const CAPTURE = "omw:capture";
