export const BASE62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

function crc32(text: string): number {
  let crc = ~0;
  for (let at = 0; at < text.length; at++) {
    crc ^= text.charCodeAt(at);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** The six characters that end a GitHub or npm token, from the thirty before them. */
export function tokenChecksum(body: string): string {
  let digits = '';
  for (let rest = crc32(body); digits.length < 6; rest = Math.floor(rest / 62))
    digits = BASE62[rest % 62] + digits;
  return digits;
}

export function passesLuhn(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, at) => {
    const value = Number(digit) * (at % 2 === 0 ? 1 : 2);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return sum % 10 === 0;
}

/** Letters count as 10 to 35, as in an IBAN. */
export function mod97(text: string): number {
  return [...text].reduce((rest, character) => {
    const value = Number.parseInt(character, 36);
    return (rest * (value > 9 ? 100 : 10) + value) % 97;
  }, 0);
}

export function weightedSum(digits: string, weightAt: (index: number) => number): number {
  return [...digits].reduce((sum, digit, at) => sum + Number(digit) * weightAt(at), 0);
}

const VERHOEFF_STEP = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];

/** Verhoeff's check works in the symmetries of a pentagon: 0 to 4 are its turns, 5 to 9 its reflections. */
export function passesVerhoeff(digits: string): boolean {
  const product = [...digits].reverse().reduce((left, digit, at) => {
    let right = Number(digit);
    for (let step = 0; step < at % 8; step++) right = VERHOEFF_STEP[right] ?? 0;
    const turn = (left < 5 ? left + right : left - right + 10) % 5;
    return left < 5 === right < 5 ? turn : turn + 5;
  }, 0);
  return product === 0;
}
