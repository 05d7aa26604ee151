const SMALL = 4096;

let units = new Uint16Array(SMALL);
let copied = '';

/**
 * The text's UTF-16 units, followed by a zero. They are valid until the next call with another text.
 * `charCodeAt` asks anew how a string is stored for each character, and most texts are read several times in a row.
 */
export function codeUnits(text: string): Uint16Array {
  if (text === copied) return units;
  const { length } = text;
  if (length >= units.length || (length < SMALL && units.length > 64 * SMALL))
    units = new Uint16Array(Math.max(SMALL, length + 1));
  const into = units;
  for (let i = 0; i < length; i++) into[i] = text.charCodeAt(i);
  into[length] = 0;
  copied = text;
  return into;
}
