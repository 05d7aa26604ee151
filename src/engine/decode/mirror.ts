/** Bit flags. Each mirror is its own inverse, and their order makes no difference. */
export const ROT13 = 1;
export const REVERSED = 2;
export const MIRRORS = [ROT13, REVERSED, ROT13 | REVERSED] as const;

export function rot13Unit(code: number): number {
  const lower = code | 32;
  if (lower < 97 || lower > 122) return code;
  return lower < 110 ? code + 13 : code - 13;
}

export function mirrored(text: string, mirror: number): string {
  const rotated =
    mirror & ROT13
      ? text.replace(/[a-z]/gi, (letter) => String.fromCharCode(rot13Unit(letter.charCodeAt(0))))
      : text;
  return mirror & REVERSED ? [...rotated].reverse().join('') : rotated;
}

export function mirrorNames(mirror: number): string[] {
  return [...(mirror & REVERSED ? ['reversal'] : []), ...(mirror & ROT13 ? ['ROT13'] : [])];
}
