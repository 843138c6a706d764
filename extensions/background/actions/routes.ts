import type { RouteArgs } from "../../protocol.gen.ts";
import { Failure, messageOf } from "../../shared/failure.ts";
import type { Command, Handlers } from "../command/command.ts";
import { headersOf, type Route } from "../logs/routes.ts";

/** Routes are stored with their session, in the few megabytes that a browser allows for all sessions. */
const MOST = { routes: 20, characters: 250_000 };

function checked(args: Omit<RouteArgs, "cmd">, url: string): Route {
  const route = { ...args, url, method: args.method?.trim().toUpperCase() };
  if ((route.body?.length ?? 0) > MOST.characters)
    throw new Failure("request_too_large", "a route's body holds at most 250,000 characters", "give a shorter one");
  try {
    void new Headers(headersOf(route, "other"));
  } catch (error) {
    throw new Failure(
      "invalid_args",
      `the headers are not valid: ${messageOf(error)}`,
      "give names and values without line breaks",
    );
  }
  return route;
}

async function apply(command: Command, routes: Route[]): Promise<void> {
  const { session } = command;
  command.dispatch();
  session.update({ routes: routes.length ? routes : undefined });
  await Promise.all(
    [...session.tabs.values()].map(({ filter }) => filter.configure().then(() => filter.requireRoutes())),
  );
}

export const routeActions = {
  async route({ cmd: given, ...args }, command) {
    // On a command line, the first word is the pattern.
    const typed = args.url?.trim();
    const word = given ? undefined : /^(list|clear)$/i.exec(typed ?? "")?.[0].toLowerCase();
    const cmd = given ?? word;
    const url = word ? undefined : typed?.replace(/^https?:\/\/[^/?#]*/i, (start) => start.toLowerCase());
    const { routes = [] } = command.session.state;
    if (cmd === "clear") await apply(command, url === undefined ? [] : routes.filter((route) => route.url !== url));
    else if (!cmd && url) {
      command.requireScripts("route");
      const added = checked(args, url);
      const others = routes.filter((route) => route.url !== url || route.method !== added.method);
      if (others.length >= MOST.routes)
        throw new Failure("busy", `a session has at most ${MOST.routes} routes`, "clear one");
      await apply(command, [...others, added]);
    }
    const listed = command.session.state.routes ?? [];
    return {
      routes: listed.map(({ url, method, status, delayMs, abort }) => ({
        url,
        method,
        status: abort ? undefined : status,
        delayMs,
        abort,
      })),
    };
  },
} satisfies Partial<Handlers>;
