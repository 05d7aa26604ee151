import { snakeCase } from '../../engine/tools/tool-names';

/** A name is tested again for each value below it, and only its end tells what they are. */
const MAX_KEY_LENGTH = 256;

/** Each string in the arguments, with the name of the nearest field that holds it. */
export function textsIn(args: unknown): [key: string, text: string][] {
  const texts: [string, string][] = [];
  const open: [key: string, value: unknown][] = [['', args]];
  for (let next = open.pop(); next; next = open.pop()) {
    const [key, value] = next;
    if (typeof value === 'string') texts.push([key, value]);
    if (typeof value !== 'object' || value === null) continue;
    for (const [name, each] of Object.entries(value).reverse())
      open.push([Array.isArray(value) ? key : snakeCase(name.slice(-MAX_KEY_LENGTH)), each]);
  }
  return texts;
}
