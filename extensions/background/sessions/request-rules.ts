// The browser's own request rules for the sessions' tabs. They hold while the background sleeps or restarts.

import type { Sites } from "../../shared/sites.ts";
import { escapeRegExp } from "../../shared/text.ts";

export interface TabRules {
  tabIds: number[];
  sites?: Sites;
  /** Domains that must not load, with all below them. */
  refused?: string[];
  headers?: Record<string, string>;
  /** Stops inline scripts, which no request stands for. */
  withoutScripts?: boolean;
  /** Also binds what the sites' pages load in any tab but these: a popup asks for its page before it can be known. */
  newTabsBesides?: number[];
}

type Rule = Omit<chrome.declarativeNetRequest.Rule, "id">;

function fence(sites: NonNullable<Sites>, scope: chrome.declarativeNetRequest.RuleCondition): Rule[] {
  const openings = sites.map(({ host, below }): Rule => {
    const regexFilter = `^https?://([^/]*@)?${below ? "([^/@]*\\.)?" : ""}${escapeRegExp(host)}\\.?(:[0-9]+)?/`;
    return { priority: 2, action: { type: "allow" }, condition: { ...scope, regexFilter } };
  });
  return [{ priority: 1, action: { type: "block" }, condition: { ...scope, urlFilter: "|http" } }, ...openings];
}

function rulesFor({ tabIds, sites, refused = [], headers = {}, withoutScripts, newTabsBesides }: TabRules): Rule[] {
  if (!tabIds.length) return [];
  const rules = sites ? fence(sites, { tabIds, resourceTypes: ["main_frame", "sub_frame", "object"] }) : [];
  if (sites?.length && newTabsBesides) {
    const initiatorDomains = sites.map(({ host }) => host);
    rules.push(...fence(sites, { excludedTabIds: newTabsBesides, initiatorDomains, resourceTypes: ["main_frame"] }));
  }
  if (refused.length) {
    const condition = { tabIds, requestDomains: refused, resourceTypes: ["main_frame" as const] };
    rules.push({ priority: 4, action: { type: "block" }, condition });
  }
  if (withoutScripts) {
    const responseHeaders = [
      { header: "content-security-policy", operation: "append" as const, value: "script-src 'none'" },
    ];
    rules.push({
      priority: 3,
      action: { type: "modifyHeaders", responseHeaders },
      condition: { tabIds, resourceTypes: ["main_frame", "sub_frame"] },
    });
  }
  const requestHeaders = Object.entries(headers).map(([header, value]) => ({
    header,
    value,
    operation: "set" as const,
  }));
  if (requestHeaders.length) {
    // A rule that names no resource type leaves out main frames.
    const condition = { tabIds, excludedResourceTypes: ["csp_report" as const] };
    rules.push({ priority: 3, action: { type: "modifyHeaders", requestHeaders }, condition });
  }
  return rules;
}

let applied = { text: "", done: Promise.resolve() };

/** Replaces all rules. Resolves once the browser enforces them. */
export function applyRules(wanted: TabRules[]): Promise<void> {
  const addRules = wanted.flatMap(rulesFor).map((rule, index) => ({ ...rule, id: index + 1 }));
  const text = JSON.stringify(addRules);
  const replace = async (): Promise<void> => {
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map((rule) => rule.id);
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
  };
  if (text !== applied.text) {
    const attempt = { text, done: applied.done.then(replace, replace) };
    // The next call tries again, although it asks for the same rules.
    attempt.done.catch(() => Object.assign(attempt, { text: "" }));
    applied = attempt;
  }
  return applied.done;
}
