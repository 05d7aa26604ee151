import * as v from 'valibot';
import { isMap } from 'yaml';
import { offsetOf, readYaml } from '../../engine/rules/read-yaml';
import { RuleError } from '../../engine/rules/rule-error';
import { DependencySchema, OriginSchema, SiteSchema, ToolsSchema } from './site';

const PROFILE_VERSION = 1;
/** Readers that know one app's tools by name. They run only under that app's profile. */
export const APP_READERS = ['deerflow', 'khoj', 'dsh'] as const;
/** Readers that any site gets once its traffic has their format. */
export const FORMAT_READERS = [
  'ai-sdk',
  'ag-ui',
  'langgraph',
  'openai',
  'open-webui',
  'librechat',
  'chainlit',
  'opencode',
] as const;
export const READERS = [...APP_READERS, ...FORMAT_READERS] as const;
export type ReaderName = (typeof READERS)[number];

export function isAppReader(reader: ReaderName | undefined): boolean {
  return APP_READERS.some((each) => each === reader);
}

/** What an app may give to its model and never to the browser. */
export const UNSEEN = ['memory', 'files', 'instructions'] as const;
export type Unseen = (typeof UNSEEN)[number];

const MAX_PROFILE_CHARS = 100_000;

const Text = v.pipe(v.string(), v.regex(/\S/, 'Expected some text'), v.maxLength(500));
const described = <Schema extends v.GenericSchema>(
  schema: Schema,
  text: string,
): v.SchemaWithPipe<readonly [Schema, v.DescriptionAction<v.InferOutput<Schema>, string>]> =>
  v.pipe(schema, v.description(text));

/** What Sluice knows about one app. */
export const ProfileSchema = v.strictObject({
  version: v.literal(PROFILE_VERSION),
  id: described(
    v.pipe(v.string(), v.regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'Expected small letters, digits and "-"')),
    'A profile with the id of a shipped one replaces it.',
  ),
  name: Text,
  verified: v.optional(
    described(
      v.picklist(['run', 'source', 'unconfirmed']),
      'Seen in the running app, read from its source, or taken from third parties.',
    ),
    'unconfirmed',
  ),
  verifiedWith: v.optional(described(Text, 'The version or commit that was checked.')),
  origins: v.optional(described(v.array(OriginSchema), 'Where a hosted app lives.'), []),
  recognise: v.optional(
    described(
      v.array(v.pipe(v.array(Text), v.minLength(1, 'Expected at least one selector'))),
      'Lists of CSS selectors. A page is this app if every selector of one list matches.',
    ),
    [],
  ),
  selectors: v.optional(
    described(
      v.strictObject({
        user: v.optional(Text),
        assistant: v.optional(Text),
        composer: v.optional(Text),
        sideChat: v.optional(Text),
      }),
      'CSS selectors of a user turn, an assistant turn, the text box and the panel of a side chat.',
    ),
    {},
  ),
  threads: v.optional(
    described(
      v.array(
        v.pipe(
          v.string(),
          v.regex(/^\/\S*\{thread\}\S*$/, 'Expected an address such as /chats/{thread} or /chat?id={thread}'),
        ),
      ),
      'How the address names the conversation. "*" stands for one path segment.',
    ),
    [],
  ),
  dependencies: v.optional(
    described(v.array(v.strictObject(DependencySchema.entries)), 'What the app itself loads from elsewhere.'),
    [],
  ),
  proxyPaths: v.optional(
    described(SiteSchema.entries.proxyPaths.wrapped, 'Own-origin paths that fetch another URL for the page.'),
    [],
  ),
  reader: v.optional(
    described(
      v.picklist(READERS),
      'The only stream format to read. Without one, a common format is recognised.',
    ),
  ),
  tools: v.optional(
    described(ToolsSchema, 'What each tool is, by name: a web search, a fetch of a web page, or private.'),
  ),
  unseen: v.optional(
    described(
      v.array(v.picklist(UNSEEN)),
      'Private text that the app gives to the model but not to the browser.',
    ),
    [],
  ),
});
export type Profile = v.InferOutput<typeof ProfileSchema>;

/** Throws a `RuleError` that gives the line and column of the first fault. */
export function parseProfile(yaml: string, file = 'profile'): Profile {
  if (yaml.length > MAX_PROFILE_CHARS)
    throw new RuleError(file, 1, 1, `A profile may have at most ${MAX_PROFILE_CHARS} characters`);
  const { document, syntax, errorAt, toData } = readYaml(file, yaml, { allowWarnings: true });
  if (syntax) throw errorAt(syntax.offset, syntax.cause);
  if (!isMap(document.contents))
    throw errorAt(0, 'Expected a profile, with at least "version", "id" and "name"');
  const result = v.safeParse(ProfileSchema, toData(), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw errorAt(
    offsetOf(document, issue.path?.map(({ key }) => key) ?? [], issue.expected === 'never'),
    explain(issue),
  );
}

function explain(issue: v.BaseIssue<unknown>): string {
  const field = `"${v.getDotPath(issue)}"`;
  if (issue.expected === 'never') return `${field} is not a known field`;
  if (issue.input === undefined) return `${field} is missing`;
  if (!issue.message.startsWith('Invalid')) return `${field}: ${issue.message}`;
  if (issue.type === 'max_length') return `${field} is too long`;
  const expected = issue.expected?.replace(/^Array$/, 'a list').replace(/^Object$/, 'a map');
  return `${field} should be ${expected}`;
}
