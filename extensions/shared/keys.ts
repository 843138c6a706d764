// Key names and chords, on a US layout.
import { Failure } from "./failure.ts";

export const MODIFIERS = ["Alt", "Control", "Meta", "Shift"] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** Whether the character is typed with Shift. */
  shifted?: boolean;
  location?: number;
}

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

const NAMED = `Backspace:8 Tab:9 Clear:12 Enter:13 Shift:16 Control:17 Alt:18 Pause:19 CapsLock:20 Escape:27 PageUp:33
  PageDown:34 End:35 Home:36 ArrowLeft:37 ArrowUp:38 ArrowRight:39 ArrowDown:40 PrintScreen:44 Insert:45 Delete:46
  Meta:91 ContextMenu:93 NumLock:144 ScrollLock:145 AudioVolumeMute:173 AudioVolumeDown:174 AudioVolumeUp:175
  MediaTrackNext:176 MediaTrackPrevious:177 MediaStop:178 MediaPlayPause:179`;
const PUNCTUATION = `Semicolon 186 ;: Equal 187 =+ Comma 188 ,< Minus 189 -_ Period 190 .> Slash 191 /? Backquote 192 \`~
  BracketLeft 219 [{ Backslash 220 \\| BracketRight 221 ]} Quote 222 '"`;
const NUMPAD = "Multiply 106 * Add 107 + Subtract 109 - Decimal 110 . Divide 111 / Enter 13 Enter";
const ALIASES = `ctrl:Control cmd:Meta command:Meta super:Meta win:Meta option:Alt return:Enter esc:Escape del:Delete
  ins:Insert up:ArrowUp down:ArrowDown left:ArrowLeft right:ArrowRight pgup:PageUp pgdn:PageDown spacebar:Space`;

const byCharacter = new Map<string, Key>();
const byName = new Map<string, Key>();
const shiftedByCode = new Map<string, Key>();

function addTyping(code: string, keyCode: number, [plain = "", withShift]: Iterable<string>): void {
  const key = { key: plain, code, keyCode };
  byCharacter.set(plain, key);
  byName.set(code.toLowerCase(), key);
  if (!withShift) return;
  const shifted = { key: withShift, code, keyCode, shifted: true };
  byCharacter.set(withShift, shifted);
  shiftedByCode.set(code, shifted);
}

function triples(table: string): [string, number, string][] {
  return [...table.matchAll(/(\w+) (\d+) (\S+)/g)].map(([, name = "", number, text = ""]) => [
    name,
    Number(number),
    text,
  ]);
}

for (const [, key = "", number] of NAMED.matchAll(/(\w+):(\d+)/g)) {
  const named = { key, code: key, keyCode: Number(number) };
  byName.set(key.toLowerCase(), isModifier(key) ? { ...named, code: `${key}Left`, location: 1 } : named);
  for (const [index, side] of isModifier(key) ? ["Left", "Right"].entries() : []) {
    byName.set(`${key}${side}`.toLowerCase(), { ...named, code: key + side, location: index + 1 });
  }
}
for (let number = 1; number <= 24; number++)
  byName.set(`f${number}`, { key: `F${number}`, code: `F${number}`, keyCode: 111 + number });
for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
  addTyping(`Key${letter}`, letter.charCodeAt(0), letter.toLowerCase() + letter);
for (const [digit, symbol] of [...")!@#$%^&*("].entries()) {
  addTyping(`Digit${digit}`, 48 + digit, digit + symbol);
  byName.set(`numpad${digit}`, { key: String(digit), code: `Numpad${digit}`, keyCode: 96 + digit, location: 3 });
}
for (const [code, keyCode, characters] of triples(PUNCTUATION)) addTyping(code, keyCode, characters);
for (const [name, keyCode, key] of triples(NUMPAD))
  byName.set(`numpad${name.toLowerCase()}`, { key, code: `Numpad${name}`, keyCode, location: 3 });
addTyping("Space", 32, " ");
for (const [, alias = "", name = ""] of ALIASES.matchAll(/(\w+):(\w+)/g)) byName.set(alias, keyNamed(name));
byName.set("plus", keyNamed("+"));

export function isModifier(key: string): key is Modifier {
  return MODIFIERS.some((modifier) => modifier === key);
}

/** The modifier of shortcuts such as select-all. */
function shortcutModifier(): Modifier {
  return globalThis.navigator?.platform?.startsWith("Mac") ? "Meta" : "Control";
}

/** The key that types one character. */
export function keyTyping(character: string): Key {
  if (character === "\n") return keyNamed("Enter");
  if (character === "\t") return keyNamed("Tab");
  return byCharacter.get(character) ?? { key: character, code: "", keyCode: 0 };
}

export function keyNamed(name: string): Key {
  if ([...name].length === 1) return keyTyping(name);
  const plain = name.toLowerCase().replace(/[\s_-]/g, "");
  const key = byName.get(plain === "mod" || plain === "controlormeta" ? shortcutModifier().toLowerCase() : plain);
  if (key) return key;
  const hint = "name keys or chords, such as Enter, ArrowDown or Control+A; key_type types text";
  throw new Failure("invalid_args", `${JSON.stringify(name)} is not a key`, hint);
}

/** The key as it reads while Shift is down. */
export function underShift(key: Key): Key {
  return shiftedByCode.get(key.code) ?? key;
}

export function parseChord(typed: string): Chord {
  // A plus that ends the chord is the key itself.
  const names = typed.trim() ? typed.trim().split(/(?<=[^+\s])\s*\+\s*(?=.)/) : [typed];
  const last = names.pop() ?? "";
  const modifiers = names.map((name) => {
    const { key } = keyNamed(name);
    if (isModifier(key)) return key;
    throw new Failure("invalid_args", `${name} is not a modifier`, `begin a chord with ${MODIFIERS.join(", ")}`);
  });
  // Control+A is written with a capital, and pressed without Shift.
  const key = keyNamed(modifiers.length && /^[A-Z]$/.test(last) ? last.toLowerCase() : last);
  return { modifiers: [...new Set(modifiers)], key };
}

/** Chords with spaces between. A name such as "Page Down", and spaces around a plus, belong to one chord. */
export function parseChords(typed: string): Chord[] {
  const joined = typed
    .replace(/\b(arrow|page|caps|num|scroll)\s+(?=(up|down|left|right|lock)\b)/gi, "$1")
    .replace(/\b(control|ctrl|alt|option|shift|meta|cmd|command|mod)\s*\+\s*/gi, "$1+");
  return typed.trim() ? joined.trim().split(/\s+/).map(parseChord) : [parseChord(typed)];
}

/** What a keyboard that composes its text, as on a phone, reports around that text. */
export const COMPOSING: Key = { key: "Unidentified", code: "", keyCode: 229 };

/** The text that a key press enters, if any. */
export function textOf({ key }: Key, modifiers: readonly Modifier[]): string {
  return [...key].length === 1 && modifiers.every((modifier) => modifier === "Shift") ? key : "";
}

export type EditCommand = "selectAll" | "copy" | "cut" | "paste" | "undo" | "redo";

const SHORTCUTS = new Map<string, EditCommand>(
  Object.entries({ a: "selectAll", c: "copy", x: "cut", v: "paste", z: "undo", y: "redo" } as const),
);

/** The editing command of a chord. Control and Meta both count, so that a chord means the same on every system. */
export function editCommand({ key }: Key, modifiers: readonly Modifier[]): EditCommand | undefined {
  const shift = modifiers.includes("Shift");
  const shortcut = modifiers.includes("Control") || modifiers.includes("Meta");
  if (key === "Insert") return shift ? "paste" : shortcut ? "copy" : undefined;
  if (key === "Delete" && shift && !shortcut) return "cut";
  const command = shortcut && !modifiers.includes("Alt") ? SHORTCUTS.get(key.toLowerCase()) : undefined;
  return !shift || command === "paste" ? command : command === "undo" ? "redo" : undefined;
}
