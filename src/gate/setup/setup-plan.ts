import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Upstream } from '../proxy/upstream';
import { writeAtomically } from '../state/state-dir';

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

/** The proxy, as one app is to start it. */
export interface ProxyLaunch {
  /** The MCP server's. */
  name: string;
  /** For Node. */
  args: string[];
  stateDir: string;
}

/** What `sluice gate setup` does for one app. */
export interface Integration {
  /** Those that it takes. */
  options: ('docker' | 'appDir' | 'remove' | 'server')[];
  /** Writes what it can, and returns the steps that it took or that are left to the operator. */
  setUp: (request: SetupRequest) => string[];
  /** Takes out what `setUp` put in, and says so. */
  remove?: (appDir: string | undefined) => string;
  /** The step that puts one of its MCP servers behind the proxy. */
  proxyStep?: (launch: ProxyLaunch) => string;
}

/** An entry of an `mcpServers` file that starts Node with these arguments. */
export function serverEntry(name: string, args: string[], more: object = {}): string {
  return JSON.stringify({ mcpServers: { [name]: { ...more, command: process.execPath, args } } }, null, 2);
}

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
