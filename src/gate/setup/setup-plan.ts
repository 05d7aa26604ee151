import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Upstream } from '../proxy/upstream';
import { writeAtomically } from '../state/state-dir';

export { shellWord } from '../../library/shell-word';

export const DOCKER_HOST = 'host.docker.internal';
export const TOKEN_IN_CONTAINER = '/run/secrets/sluice-token';

export interface SetupRequest {
  stateDir: string;
  /** The gate's address, as the app reaches it. */
  url: string;
  token: string;
  /** A file that holds `token`. */
  tokenFile: string;
  docker: boolean;
  /** The app's own directory. Only the command-line agents have a usual one, which is used without it. */
  appDir?: string;
  /** For the proxy. */
  server?: Upstream;
}

/** Writes what it can, and returns the steps that it took or that are left to the operator. */
export type Setup = (request: SetupRequest) => string[];

/** A sentence, and below it the text to copy. */
export function step(sentence: string, block: string): string {
  return `${sentence}\n\n${block.trimEnd().replace(/^(?=.)/gm, '    ')}`;
}

/** The file of the `sluice` command that is running. */
export function commandPath(): string {
  return resolve(process.argv[1] ?? 'sluice');
}

/** Writes an app's file. One that is there keeps its mode, and stays behind its link if it has one. */
export function replaceFile(path: string, content: string): void {
  if (existsSync(path)) writeAtomically(realpathSync(path), content, statSync(path).mode & 0o777);
  else writeAtomically(path, content);
}
