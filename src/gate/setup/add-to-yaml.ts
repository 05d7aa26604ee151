import { isDeepStrictEqual } from 'node:util';
import { parseDocument, stringify } from 'yaml';
import { readIfPresent } from '../state/state-dir';
import { replaceFile } from './setup-plan';

export function yamlText(value: unknown): string {
  return stringify(value, { lineWidth: 0 });
}

/** Undefined for a file that is absent, empty or not YAML. */
export function readYaml(path: string): unknown {
  return parseQuietly(readIfPresent(path) ?? '');
}

/**
 * Appends top-level keys or items to an app's settings, leaving the comments and layout above them as they
 * are. Returns false, and writes nothing, unless the result reads as the old content followed by the new.
 */
export function addToYaml(path: string, addition: object): boolean {
  const text = readIfPresent(path) ?? '';
  const before = parseQuietly(text) ?? (Array.isArray(addition) ? [] : {});
  if (typeof before !== 'object' || Array.isArray(before) !== Array.isArray(addition)) return false;
  const expected = Array.isArray(before) ? before.concat(addition) : { ...before, ...addition };
  // Nothing can follow an empty list that is written as `[]`.
  const kept = text.replace(/^\[\]\s*$/m, '').trimEnd();
  const after = `${kept}${kept && '\n\n'}${yamlText(addition)}`;
  if (!isDeepStrictEqual(parseQuietly(after), expected)) return false;
  replaceFile(path, after);
  return true;
}

/** An app's own tags, such as `!!js`, are warnings here, and are never evaluated. */
function parseQuietly(text: string): unknown {
  const document = parseDocument(text, { logLevel: 'error' });
  return document.errors.length > 0 ? undefined : (document.toJS() ?? undefined);
}
