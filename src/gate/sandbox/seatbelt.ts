import type { Layout } from './layout';

/** The arguments of macOS's `sandbox-exec` before the command. The last rule that matches decides. */
export function seatbeltArguments(layout: Layout, scratch: string): string[] {
  // Paths go in as parameters, so that no name can become a part of the profile.
  const parameters: string[] = [];
  const rule = (action: string, filter: 'subpath' | 'literal', paths: string[]): string[] =>
    paths.map((path) => `(${action} (${filter} (param "P${parameters.push(path) - 1}")))`);
  const devices = ['/dev/null', '/dev/zero', '/dev/random', '/dev/urandom', '/dev/fd'];
  const profile = [
    '(version 1)',
    // This covers the network, Unix sockets, and the system's services, such as the keychain and name lookups.
    '(deny default)',
    '(allow process-exec process-fork sysctl-read file-read-metadata)',
    '(allow signal process-info* (target same-sandbox))',
    '(allow file-read* (literal "/"))',
    ...rule('allow file-read* file-map-executable', 'subpath', layout.readable),
    ...rule('allow file-read* file-map-executable file-write*', 'subpath', [layout.workspace, scratch]),
    ...rule('allow file-read* file-write-data', 'subpath', devices),
    ...rule('deny file-write-unlink', 'literal', [layout.workspace, ...layout.fixed]),
    ...rule('deny file-write*', 'subpath', layout.readOnly),
    ...rule('deny file-read* file-write*', 'subpath', layout.hidden),
  ];
  return [...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', profile.join('\n')];
}
