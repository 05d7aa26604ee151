import { execFile } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import type { BrowserKind } from '../../src/demo/browsers/find-browser';

export type Part = 'extension' | 'demo';

export const WATCHED = ['entrypoints', 'locales', 'public', 'rules', 'scripts/build', 'src', 'wxt.config.ts'];

/** Hidden files, and the swap, backup and probe files that editors put beside the one being edited. */
const EDITOR_FILE = /(?:^|\/)(?:[.#][^/]*|4913)$|~$|\.(?:tmp|swp|swx)$/;

/** The part to build after a change to `path`, which is relative to the project. */
export function partOf(path: string): Part | undefined {
  const file = path.replaceAll(sep, '/');
  if (EDITOR_FILE.test(file) || /^src\/(?:cli\/|gate\/|library\/|index\.ts$)/.test(file)) return undefined;
  return /^src\/demo\/|^scripts\/build\/demo\./.test(file) ? 'demo' : 'extension';
}

/** Apart from the release's builds, and from those of a session in the other browser. */
export function folderOf(part: Part, browser: BrowserKind): string {
  return resolve('.output', 'dev', browser, part);
}

/** Throws with the build's output if it fails. The last good build then stays, since the browser reads from it. */
export async function buildPart(part: Part, browser: BrowserKind, signal: AbortSignal): Promise<void> {
  const folder = folderOf(part, browser);
  const next = `${folder}-next`;
  const target = part === 'demo' ? 'chat' : browser === 'chromium' ? 'chrome' : 'firefox';
  const args = ['scripts/dev/build.mjs', target, next];
  await promisify(execFile)(process.execPath, args, { signal }).catch((error) => {
    throw new Error(`The ${part} did not build:\n${error.stdout?.trim() || error.message}`);
  });
  rmSync(folder, { recursive: true, force: true });
  cpSync(next, folder, { recursive: true });
  rmSync(next, { recursive: true });
}
