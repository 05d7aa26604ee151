import type { Dependency } from './site';

/** A server may also split a query at ";". */
const ONE_VALUE = /^[\w.~+-]*$/;

/** Whether a dependency covers this URL, whose origin is known to be the dependency's. */
export function coversPath(
  dependency: Dependency,
  url: Pick<URL, 'pathname' | 'href'>,
  method = 'GET',
): boolean {
  const { path, query } = dependency;
  if (query === undefined) return url.pathname.startsWith(path);
  const { search, username, password } = new URL(url.href);
  const [wanted, given] = [query.split('&'), search.slice(1).split('&')];
  const fits = (pair: string, index: number): boolean => {
    const actual = given[index] ?? '';
    if (!pair.endsWith('*')) return actual === pair;
    return actual.startsWith(pair.slice(0, -1)) && ONE_VALUE.test(actual.slice(pair.length - 1));
  };
  const isPlain = method === 'GET' && !username && !password;
  return isPlain && url.pathname === path && wanted.length === given.length && wanted.every(fits);
}

/**
 * Where the shipped profile names exact addresses, they take the place of a prefix that covers them. Such a prefix
 * was stored from what the page loaded, or copied with an earlier profile, and would let any query out.
 */
export function narrowedTo(
  shipped: readonly Dependency[],
  dependencies: readonly Dependency[],
): Dependency[] {
  const narrowed = dependencies.flatMap((each) => {
    const exact = shipped.filter(
      ({ origin, type, path, query }) =>
        query !== undefined && origin === each.origin && type === each.type && path.startsWith(each.path),
    );
    return each.query === undefined && exact.length > 0 ? exact : [each];
  });
  return [...new Set(narrowed)];
}
