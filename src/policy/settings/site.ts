import * as v from 'valibot';
import type { Channel, WebRequest } from '../../engine/request';
import { originOf } from '../address';
import { readMode } from '../verdict/mode';

export const OriginSchema = v.pipe(
  v.string(),
  v.check(
    // An origin is ASCII, and parsing a long name that is not takes quadratic time.
    (text) => !/[*|^]|[^\0-\x7f]/.test(text) && originOf(text) === text,
    'Expected an origin such as https://chat.example',
  ),
);

const PathPrefixSchema = v.pipe(
  v.string(),
  v.regex(/^\/[\w\-.~!$&'()+,;=:@%/]*$/, 'Expected a path that starts with "/", with no wildcard or query'),
);

const QuerySchema = v.pipe(
  v.string(),
  v.regex(
    /^(?:[\w.~%-]+=(?:\*|[\w.~%+-]*)(?:&|$))*$/,
    'Expected a query such as id=12&session=*, with no "?"',
  ),
);

export const DEPENDENCY_TYPES = ['script', 'style', 'font', 'fetch', 'websocket', 'frame', 'image'] as const;
export type DependencyType = (typeof DEPENDENCY_TYPES)[number];

export function dependencyTypeOf(channel: Channel): DependencyType | undefined {
  if (channel === 'beacon') return 'fetch';
  return DEPENDENCY_TYPES.find((type) => type === channel);
}

/** Something that the app itself loads from elsewhere. Its images and frames are still scored. */
export const DependencySchema = v.object({
  origin: OriginSchema,
  path: PathPrefixSchema,
  type: v.picklist(DEPENDENCY_TYPES),
  /** Narrows it to a GET of the whole `path` with exactly this query. A value of `*` stands for any. */
  query: v.optional(QuerySchema),
});
export type Dependency = v.InferOutput<typeof DependencySchema>;

/** What a tool is: a web search, a fetch of a web page, or anything whose result is private. */
export const DECLARED_KINDS = ['search', 'fetch', 'private'] as const;
export type DeclaredKind = (typeof DECLARED_KINDS)[number];

export const MAX_TOOL_NAME = 200;
export const ToolNameSchema = v.pipe(
  v.string(),
  v.minLength(1),
  v.maxLength(MAX_TOOL_NAME),
  v.check((name) => !['__proto__', 'prototype', 'constructor'].includes(name), 'No tool can have this name'),
);
export const ToolsSchema = v.record(ToolNameSchema, v.picklist(DECLARED_KINDS));
export type DeclaredTools = v.InferOutput<typeof ToolsSchema>;

export function declaredKind(tools: DeclaredTools | undefined, tool: string): DeclaredKind | undefined {
  return tools && Object.hasOwn(tools, tool) ? tools[tool] : undefined;
}

export const SiteSchema = v.object({
  origin: OriginSchema,
  mode: v.optional(v.pipe(v.unknown(), v.transform(readMode)), 'strict'),
  /** The id of a site profile. */
  profile: v.optional(v.string()),
  /** The person removed the profile, so recognising the app does not bring it back. */
  noProfile: v.optional(v.boolean()),
  dependencies: v.optional(v.array(DependencySchema), []),
  /** Own-origin path prefixes that fetch another URL for the page. */
  proxyPaths: v.optional(v.array(PathPrefixSchema), []),
  allowWebRtc: v.optional(v.boolean(), false),
  /** What the person has said that the app's tools are. It goes before what the profile says. */
  tools: v.optional(ToolsSchema),
});
export type Site = v.InferOutput<typeof SiteSchema>;

/** The narrowest dependencies that cover these requests: one for each origin, type and top directory. */
export function dependenciesFor(requests: Iterable<Pick<WebRequest, 'url' | 'channel'>>): Dependency[] {
  const found = new Map<string, Dependency>();
  for (const request of requests) {
    const origin = originOf(request.url);
    const type = dependencyTypeOf(request.channel);
    if (!origin || !type) continue;
    const { pathname } = new URL(request.url);
    // A file at the top keeps its name, so that it does not open the whole host.
    const path = pathname.slice(0, pathname.lastIndexOf('/') + 1).replace(/^\/$/, () => pathname);
    const key = `${origin} ${type} ${path.split('/')[1]}`;
    const known = found.get(key);
    const dependency = { origin, type, path: known ? sharedDirectory(known.path, path) : path };
    if (v.is(DependencySchema, dependency)) found.set(key, dependency);
  }
  return [...found.values()];
}

function sharedDirectory(a: string, b: string): string {
  if (a === b) return a;
  let end = 0;
  while (a[end] === b[end]) end++;
  const directory = a.slice(0, a.lastIndexOf('/', end - 1) + 1);
  return directory === '/' ? a.slice(0, end) : directory;
}

export function sameDependency(a: Dependency, b: Dependency): boolean {
  return a.origin === b.origin && a.path === b.path && a.type === b.type && a.query === b.query;
}

export function dependencyAddress({ origin, path, query }: Dependency): string {
  return origin + path + (query ? `?${query}` : '');
}

export function withDependencies(known: readonly Dependency[], added: readonly Dependency[]): Dependency[] {
  return [...known, ...added.filter((each) => !known.some((other) => sameDependency(each, other)))];
}
