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
  /** The app's own directory. Without it, nothing of the app's is touched. */
  appDir?: string;
}

/** Writes what it can, and returns the steps that it took or that are left to the operator. */
export type Setup = (request: SetupRequest) => string[];

/** A sentence, and below it the text to copy. */
export function step(sentence: string, block: string): string {
  return `${sentence}\n\n${block.trimEnd().replace(/^(?=.)/gm, '    ')}`;
}

export function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
