import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { parseUrl } from '../../policy/address';

/** The MCP server behind the proxy. */
export type Upstream = { name?: string } & (
  | { command: string; args: string[] }
  | { url: string; sse: boolean; headers: string[] }
);

export interface UpstreamFlags {
  name?: string;
  url?: string;
  sse?: boolean;
  header?: string[];
}

/** It becomes the name of a file. */
const SERVER_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

/** Gives nothing if no server is named, and throws if it is named wrongly. */
export function upstreamOf(words: string[], flags: UpstreamFlags): Upstream | undefined {
  const { name, url, sse = false, header: headers = [] } = flags;
  const [command, ...args] = words;
  if (name !== undefined && !SERVER_NAME.test(name)) {
    throw new Error('--name takes up to 64 small letters, digits, hyphens and underscores');
  }
  if (url === undefined) {
    if (sse || headers.length > 0) throw new Error('--sse and --header go with --url');
    return command === undefined ? undefined : { name, command, args };
  }
  if (command !== undefined) throw new Error('give either a command or --url, not both');
  const parsed = parseUrl(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new Error('--url takes an http or https address; give credentials with --header');
  }
  if (!headers.every((each) => /^[\w-]+:/.test(each))) throw new Error('--header takes "Name: value"');
  return { name, url, sse, headers };
}

export function flagsOf(server: Upstream): string[] {
  if ('command' in server) return ['--', server.command, ...server.args];
  const headers = server.headers.flatMap((header) => ['--header', header]);
  return ['--url', server.url, ...(server.sse ? ['--sse'] : []), ...headers];
}

/** What its pins are filed under. Arguments may hold a key, so only their hash is used. */
export function nameOf(server: Upstream): string {
  if (server.name) return server.name;
  const [label, identity] =
    'command' in server
      ? [basename(server.command), JSON.stringify([server.command, server.args])]
      : [new URL(server.url).hostname, server.url];
  const word =
    label
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'server';
  return `${word.slice(0, 40)}-${hash('sha256', identity).slice(0, 8)}`;
}
