// Hides values that their names give away as credentials: in addresses, forms, JSON and HTML.

import { CREDENTIAL_NAME, POSSIBLE_CREDENTIAL_NAME } from "../protocol.gen.ts";
import { MASK } from "./masker.ts";

const SURE = new RegExp(`^(?:${CREDENTIAL_NAME})$`, "i");
const POSSIBLE = new RegExp(`^(?:${POSSIBLE_CREDENTIAL_NAME})$`, "i");
/** An agent needs these to go through a list, and they open nothing. */
const CURSOR = /(page|next|continuation|cursor)[_-]?token/i;
/** Too long, and too mixed, to be a word or a country's code. */
const OPAQUE = /^(?=.*\d)\S{16}/;

const USER = /(?<=\/\/[^\s/?#@:]{0,200}:)[^\s/?#@]{1,200}(?=@)/g;
const PARAMETER = /(?<=^|[?&#;\s])([\w.%[\]-]{1,80})=(?!["'])([^&#\s"'<>?]+)/g;
const FIELD = /(?<![\w.-])(["']?)([\w.-]{1,80})\1\s{0,4}:\s{0,4}(?:"([^"\\]*(?:\\.[^"\\]*)*)"|(\d{3,}))/g;
const PART = /\bname="([^"\r\n]{1,80})"\r?\n\r?\n([^\r\n]+)/g;
const TAG = /<(?:input|meta)\b[^<>]{1,4000}>/gi;
const TAG_VALUE = /(?<=\s(?:value|content)=)("[^"]+"|'[^']+'|[^\s"'>]+)/i;

export function isCredential(name: string, value: string): boolean {
  if (name.length > 80 || CURSOR.test(name)) return false;
  return SURE.test(name) || (POSSIBLE.test(name) && OPAQUE.test(value));
}

export function maskCredentials(text: string): string {
  const maskEnd = (whole: string, name: string, value: string): string =>
    isCredential(name.replace(/%5[bd]/gi, "]"), value) ? whole.slice(0, -value.length) + MASK : whole;
  const maskField = (whole: string, _: string, name: string, quoted?: string, number = ""): string => {
    if (quoted === "" || !isCredential(name, quoted ?? number)) return whole;
    return `${whole.slice(0, -(quoted ? quoted.length + 2 : number.length))}"${MASK}"`;
  };
  return text
    .replace(USER, MASK)
    .replace(PARAMETER, maskEnd)
    .replace(FIELD, maskField)
    .replace(PART, maskEnd)
    .replace(TAG, maskTag);
}

function maskTag(tag: string): string {
  const names = [...tag.matchAll(/\s(?:name|id|type)=["']?([^\s"'>]+)/gi)];
  const value = TAG_VALUE.exec(tag)?.[0] ?? "";
  return names.some(([, name = ""]) => isCredential(name, value)) ? tag.replace(TAG_VALUE, `"${MASK}"`) : tag;
}
