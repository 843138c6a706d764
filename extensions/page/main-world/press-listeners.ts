// Runs in the page's world. Tells an element's own handlers from those that only pass events on to others.
import { MOST_TYPES, PRESSES } from "../../shared/presses.ts";
import type { ListenerSource } from "./listeners.ts";

const { getOwnPropertyNames: keys } = Object;
const { matches } = Element.prototype;
const { toString: sourceOf } = Function.prototype;

const WRITTEN = PRESSES.map((type) => `[on${type}]`).join();

/** jQuery has one listener on an element, and keeps the real handlers, delegated ones too, in a record of its own. */
interface JQueryRecord {
  events?: Record<string, { selector?: string }[] | undefined>;
  handle?: unknown;
}

function jQueryRecord(node: Node, ownKeys: string[]): JQueryRecord | undefined {
  const key = ownKeys.find(
    (name) =>
      name.startsWith("jQuery") && (typeof Reflect.get(node, name) === "number" || Reflect.get(node, name)?.events),
  );
  const stored: JQueryRecord | number | undefined = key && Reflect.get(node, key);
  return typeof stored === "number" ? Reflect.get(window, "jQuery")?._data?.(node) : stored;
}

/** Frameworks that listen at their root keep each element's handlers on the element. */
function hasFrameworkHandler(element: Element, ownKeys: string[]): boolean {
  return ownKeys.some((name) => {
    if (/^(\$\$|__)(click|dblclick|mousedown|pointerdown)$/.test(name)) return Boolean(Reflect.get(element, name));
    const props: Record<string, unknown> | undefined = /^__react(Props|EventHandlers)\$/.test(name)
      ? Reflect.get(element, name)
      : undefined;
    return Boolean(props?.onClick ?? props?.onDoubleClick ?? props?.onMouseDown ?? props?.onPointerDown);
  });
}

export class PressListeners {
  /** The selectors that ancestors delegate presses to. */
  private readonly delegated = new Set<string>();

  constructor(
    private readonly listenersOf: ListenerSource,
    parent: Node | null,
  ) {
    for (let at = parent; at; at = at.parentNode) this.hasOwnInJQuery(jQueryRecord(at, keys(at)));
  }

  /** Ask in document order, so that an element's ancestors have been met. */
  isHeardBy(element: Element): boolean {
    // A form's own keys are its fields, and it is no control in any case.
    const ownKeys = element.localName === "form" || element.localName === "select" ? [] : keys(element);
    const jQuery = ownKeys.length ? jQueryRecord(element, ownKeys) : undefined;
    if (this.hasOwnInJQuery(jQuery) || hasFrameworkHandler(element, ownKeys) || this.isDelegatedTo(element))
      return true;
    const listeners = this.listenersOf(element);
    // Reading an attribute's handler compiles it, which a page's policy may report.
    if (matches.call(element, WRITTEN)) return this.hasOwn(element, listeners, jQuery);
    const { onclick, ondblclick, onmousedown, onmouseup, onpointerdown, onpointerup } = element as HTMLElement;
    const hasProperty = onclick ?? ondblclick ?? onmousedown ?? onmouseup ?? onpointerdown ?? onpointerup;
    return Boolean(hasProperty ?? keys(listeners).length) && this.hasOwn(element, listeners, jQuery);
  }

  private hasOwn(element: Element, listeners: ReturnType<ListenerSource>, jQuery: JQueryRecord | undefined): boolean {
    if (keys(listeners).length > MOST_TYPES) return false;
    return PRESSES.some((type) => {
      // The engine sees a handler that is written as an attribute.
      const property = element.hasAttribute(`on${type}`) ? undefined : (element as HTMLElement)[`on${type}`];
      // React puts an empty one on each root and portal.
      if (property && !(element.firstElementChild && /^[^{]*\{\s*\}$/.test(sourceOf.call(property)))) return true;
      return listeners[type]?.some(({ listener }) => listener !== property && listener !== jQuery?.handle);
    });
  }

  private hasOwnInJQuery(record: JQueryRecord | undefined): boolean {
    let hasOwn = false;
    for (const type of record ? PRESSES : []) {
      for (const { selector } of record?.events?.[type] ?? []) {
        if (!selector) hasOwn = true;
        // One that names only tags is about all of a kind, as analytics are.
        else if (/[.#[]/.test(selector)) this.delegated.add(selector);
      }
    }
    return hasOwn;
  }

  private isDelegatedTo(element: Element): boolean {
    for (const selector of this.delegated) {
      try {
        if (matches.call(element, selector)) return true;
      } catch {
        // jQuery has selectors of its own, which the browser does not know.
        this.delegated.delete(selector);
      }
    }
    return false;
  }
}
