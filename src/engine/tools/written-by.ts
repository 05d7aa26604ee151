import type { Written } from '../detector-api';
import { type Argument, stringsOf } from './call-arguments';
import { FILE } from './stand-ins';
import { FILE_TOOL, PATH_KEY, TARGET_KEY, WRITES, word } from './tool-names';

/** What a file tool puts into which file. */
export function writtenBy(tool: string, all: readonly Argument[]): Written[] {
  if (!FILE_TOOL.test(tool) && !WRITES.test(tool)) return [];
  if (tool === 'apply_patch') {
    const parts = all
      .flatMap(({ value }) => stringsOf(value))
      .flatMap((text) => text.split(/^\*\*\* \w+ File: /m).slice(1));
    return parts.map((part) => ({
      path: part.split('\n', 1).join().trim(),
      text: (part.match(/(?<=^\+).*/gm) ?? []).join('\n'),
      change: { replaces: '' },
    }));
  }
  if (word('move|copy|rename').test(tool)) {
    const targets = all.flatMap(({ key, value }) => (TARGET_KEY.test(key) ? stringsOf(value) : []));
    return targets.map((path) => ({ path, text: FILE, change: 'whole' }));
  }
  const path = all.find(({ key, value }) => PATH_KEY.test(key) && typeof value === 'string')?.value;
  if (typeof path !== 'string') return [];
  return all.flatMap(({ key, value: text, siblings }): Written[] => {
    if (typeof text !== 'string') return [];
    if (/^(?:contents?|text|file_text)$/.test(key))
      return [{ path, text, change: siblings.append || /append/.test(tool) ? 'append' : 'whole' }];
    const old = siblings.old_str ?? siblings.old_string ?? siblings.oldString ?? siblings.oldText;
    const replaces = typeof old === 'string' ? old : '';
    return /^(?:new|insert)_(?:str|string|text)$/.test(key) ? [{ path, text, change: { replaces } }] : [];
  });
}
