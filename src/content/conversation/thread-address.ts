/** A path segment that names something, such as a UUID: long, and with a digit. */
const ID_SEGMENT = /^(?=.*\d)[\w-]{8,}$/;

const ID_PARAMETER = /^(thread|chat|conversation)(_?id)?$/i;

function segmentsOf(url: URL): string[] {
  // Some apps route in the fragment.
  const route = url.hash.startsWith('#/') ? url.hash.split('?')[0] : '';
  return `${url.pathname}/${route}`.split('/').filter(Boolean);
}

function match(pattern: string, url: URL): string | undefined {
  const [path = '', query] = pattern.split('?');
  const wanted = path.split('/').filter(Boolean);
  // Counted from the end, since an app may be served below a prefix.
  const actual = wanted.length > 0 ? segmentsOf(url).slice(-wanted.length) : [];
  if (actual.length < wanted.length) return undefined;
  if (!wanted.every((segment, at) => segment === '*' || segment === '{thread}' || segment === actual[at])) {
    return undefined;
  }
  const parameter = [...new URLSearchParams(query)].find(([, value]) => value === '{thread}')?.[0];
  return (parameter ? url.searchParams.get(parameter) : actual[wanted.indexOf('{thread}')]) ?? undefined;
}

/** The conversation that an address names. With no patterns, it is an id in the query or the last one in the path. */
export function threadAt(address: string, patterns: readonly string[]): string | undefined {
  const url = new URL(address);
  if (patterns.length === 0) {
    const named = [...url.searchParams].filter(([name]) => ID_PARAMETER.test(name)).map(([, value]) => value);
    return [...segmentsOf(url), ...named].findLast((segment) => ID_SEGMENT.test(segment));
  }
  const thread = patterns.map((pattern) => match(pattern, url)).find(Boolean);
  return thread === 'new' ? undefined : thread;
}
