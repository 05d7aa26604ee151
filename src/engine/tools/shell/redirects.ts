import type { Redirection } from 'unbash';
import { expandText, type Scope } from './expand';
import type { Machine } from './machine';

export interface Redirects {
  /** What replaces standard input. */
  input?: string;
  targets: [file: string, append: boolean][];
  /** Standard output goes to a file, and so not down the pipe. */
  diverts: boolean;
}

export function resolveRedirects(
  redirects: readonly Redirection[],
  scope: Scope,
  machine: Machine,
): Redirects {
  const resolved: Redirects = { targets: [], diverts: false };
  for (const redirect of redirects) {
    const word =
      redirect.type === 'HereDoc'
        ? { text: redirect.body.text, parts: redirect.body.parts, value: redirect.body.text }
        : redirect.target;
    const values = word ? expandText(word, scope) : [];
    if (redirect.type !== 'Redirect') {
      resolved.input = values.join('\n');
      continue;
    }
    const { operator, descriptor } = redirect;
    // `2>&1` names a descriptor, not a file.
    const files = values.filter((file) => !operator.endsWith('&') || !/^(?:\d+|-)$/.test(file));
    if (files.length === 0) continue;
    if (operator.startsWith('<')) resolved.input = files.map((file) => machine.read(file)).join('\n');
    if (!operator.includes('>')) continue;
    for (const file of files) resolved.targets.push([file, operator.endsWith('>>')]);
    resolved.diverts ||= !descriptor && !files.some((file) => /^\/dev\/(?:stdout|fd\/)/.test(file));
  }
  return resolved;
}
