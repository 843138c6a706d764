import { Failure, ignoreUnreachable, messageOf } from "../../shared/failure.ts";
import { logFault } from "../../shared/faults.ts";
import { atMost } from "../../shared/time.ts";
import { destination, isWebUrl } from "../../shared/urls.ts";
import { withApproval } from "../command/approval.ts";
import type { Handlers } from "../command/command.ts";
import { CookieJar } from "../command/cookies.ts";
import { discardDownload, finishedDownload } from "../command/downloads.ts";
import { rulesInForce } from "../sessions/persistence.ts";
import { driver } from "../tab/driver.ts";
import { deviceNamed } from "./devices.ts";

export const dataActions = {
  async cookies({ cmd, name, data, ...args }, command) {
    if (cmd !== "list") command.requireScripts(`cookies with cmd: ${cmd}`);
    const jar = await CookieJar.of(command.tab(args));
    if (cmd !== "list") command.dispatch();
    if (cmd === "set" && data) await jar.set(data);
    else if (cmd !== "list") await jar.remove(cmd === "delete" ? name : undefined);
    return { cookies: await jar.list(command.scriptsAllowed) };
  },

  async download({ filename, tabId, ...args }, command) {
    const { session } = command;
    const tab = tabId === undefined ? session.current : session.tab(tabId);
    const isPath = /^\.{0,2}\/(?!\/)/.test(args.url.trim()) && tab !== undefined && isWebUrl(tab.url);
    const url = destination(isPath ? new URL(args.url, tab.url).href : args.url);
    command.headFor(url);
    if (filename !== undefined && /^([\\/]|[a-z]:)|(^|[\\/])\.\.([\\/]|$)/i.test(filename)) {
      throw new Failure(
        "path_refused",
        `${filename} leads out of the browser's download folder`,
        "give a plain file name",
      );
    }
    const source = tab && (await chrome.tabs.get(tab.id));
    command.dispatch();
    const admit = (next: string): Promise<void> =>
      withApproval(
        command,
        async () => session.access.require(next),
        () => true,
      );
    const givenUp = new AbortController();
    const starting = driver
      .download(
        { url, filename, saveAs: false, conflictAction: "uniquify" },
        source,
        session.access.isLimited ? admit : undefined,
        givenUp.signal,
      )
      .catch((error) => {
        if (error instanceof Failure) throw error;
        throw new Failure(
          "download_failed",
          `the browser refused the download: ${messageOf(error)}`,
          "check the address and the file name",
        );
      });
    const unanswered = new Failure(
      "download_failed",
      "the server did not answer before the deadline",
      "try again later",
    );
    const transfer = await atMost(command.timeToWait(), starting);
    if (!transfer) {
      givenUp.abort();
      starting.then(({ id, end }) => discardDownload(id).finally(end), ignoreUnreachable);
      throw unanswered;
    }
    const item = await finishedDownload(transfer.id, command.timeToWait())
      .catch((error) => Promise.reject(transfer.refusal ?? error))
      .finally(transfer.end);
    if (item.state !== "complete" && item.bytesReceived === 0) {
      discardDownload(item.id).catch(logFault);
      throw unanswered;
    }
    if (item.state !== "complete") {
      throw new Failure(
        "outcome_unknown",
        `the download to ${item.filename} was still running at the deadline`,
        "it goes on in the browser",
      );
    }
    return {
      path: item.filename,
      sizeBytes: item.fileSize > 0 ? item.fileSize : item.bytesReceived,
      mimeType: item.mime || "application/octet-stream",
      disposition: filename ? undefined : transfer.disposition,
    };
  },

  async emulate({ data, tabId, device: name, ...given }, command) {
    const device = { ...(name !== undefined && deviceNamed(name)), ...given };
    const tab = command.tab({ tabId });
    if (tab.borrowed)
      throw new Failure("borrowed_tab", "emulate would change a tab of the person's", "open the page in a task tab");
    if (data) {
      try {
        void new Headers(data);
      } catch (error) {
        throw new Failure(
          "invalid_args",
          `data holds no valid headers: ${messageOf(error)}`,
          "give names and values without line breaks",
        );
      }
      if (!(await chrome.permissions.contains({ origins: ["<all_urls>"] }))) {
        throw new Failure(
          "restricted_tab",
          "extra headers need access to all websites",
          "ask the person to turn that on",
        );
      }
      const { session } = command;
      const earlier = session.state.headers;
      session.update({ headers: data });
      await rulesInForce().catch((error) => {
        session.update({ headers: earlier });
        throw new Failure("invalid_args", `the browser refused the headers: ${messageOf(error)}`);
      });
    }
    return Object.keys(device).length ? { note: await tab.driver.emulate(device) } : {};
  },
} satisfies Partial<Handlers>;
