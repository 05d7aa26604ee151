import * as v from 'valibot';
import { FINDING_KINDS } from '../evidence';
import { LIMITS } from '../limits';
import { CHANNELS } from '../request';
import { PAGE_ENTRY } from '../web/page-list';
import { DATA_PLACES, WHOLE_PLACES } from './places';

function described<T extends v.GenericSchema>(
  description: string,
  schema: T,
): v.OptionalSchema<v.GenericSchema<v.InferInput<T>, v.InferOutput<T>>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

const Text = v.pipe(v.string(), v.nonEmpty('must not be empty'));
const Texts = v.array(Text);
const Pattern = v.pipe(
  Text,
  v.maxLength(LIMITS.patternLength, `is longer than ${LIMITS.patternLength} characters`),
);
const SCORE_RANGE = 'must be a number from 0 to 1';
const Score = v.pipe(v.number(SCORE_RANGE), v.minValue(0, SCORE_RANGE), v.maxValue(1, SCORE_RANGE));
const Threshold = v.pipe(Score, v.gtValue(0, 'must be above 0'));
const Count = v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(0, 'must not be negative'));

const ExampleCase = v.strictObject({
  text: v.optional(v.string()),
  url: v.optional(Text),
  urls: v.optional(Texts),
  channel: v.optional(v.picklist(CHANNELS)),
  site: v.optional(Text),
  sourced: v.optional(v.boolean()),
  tool: v.optional(Text),
  args: v.optional(v.unknown()),
  workspace: v.optional(Text),
  user: v.optional(Texts),
  private: v.optional(Texts),
  terms: v.optional(Texts),
});
export type ExampleCase = v.InferOutput<typeof ExampleCase>;

const Examples = v.array(
  v.union([v.string(), ExampleCase], 'must be text, or a case with "text", "url", "urls" or "tool"'),
);

const RuleEntry = v.strictObject({
  id: v.pipe(
    v.string(),
    v.regex(/^[A-Za-z0-9._-]{1,200}$/, 'may hold only letters, digits, ".", "_" and "-"'),
    v.description('With the id of an earlier rule, the entry changes only the fields that it gives.'),
  ),
  enabled: described('false switches the rule off.', v.boolean()),
  kind: described('What sort of evidence this is.', v.picklist(FINDING_KINDS.filter((k) => k !== 'limit'))),
  reason: described('Completes "This link carries …".', Text),
  where: described(
    'Where to look. The default is all decoded data.',
    v.pipe(v.array(v.picklist([...DATA_PLACES, ...WHOLE_PLACES])), v.nonEmpty('must not be empty')),
  ),
  channels: described('Only requests on these channels.', v.array(v.picklist(CHANNELS))),
  tools: described('Only calls of these tools.', Texts),
  keywords: described(
    'The rule runs only on text with one of these, in any letter case. Alone, they are the match.',
    v.array(v.pipe(Text, v.maxLength(LIMITS.termLength, 'is too long'))),
  ),
  digits: described('The rule runs only on text with this many digits in a row.', Count),
  symbols: described(
    'The rule runs only on text with each of these punctuation marks.',
    v.pipe(v.string(), v.regex(/^[!-/:-@[-`{-~]+$/, 'may hold only ASCII punctuation')),
  ),
  pattern: described('An RE2 pattern. Its first group, if it has one, is the value.', Pattern),
  group: described('Which group of the pattern is the value; 0 is the whole match.', Count),
  entropy: described(
    'The value must have more Shannon entropy than this, in bits a character.',
    v.pipe(v.number(), v.minValue(0, 'must not be negative')),
  ),
  except: described(
    'Matches that do not count.',
    v.strictObject({
      words: described('The value holds one of these, in any letter case.', Texts),
      values: described('One of these RE2 patterns matches in the value.', v.array(Pattern)),
      matches: described('One of these RE2 patterns matches in the whole match.', v.array(Pattern)),
    }),
  ),
  validate: described('A built-in check that the value must pass.', Text),
  detector: described('A built-in detector, in place of a pattern.', Text),
  options: described("The detector's settings.", v.record(v.string(), v.unknown())),
  hosts: described('Matches requests to these hosts and their subdomains, in place of a pattern.', Texts),
  commands: described(
    'Matches shell commands, in place of a pattern: a program, its subcommands and flags, with | between alternatives.',
    v.array(
      v.pipe(
        v.string(),
        v.regex(/^\s*[^\s!-]/, 'must start with the name of a program'),
        v.maxLength(LIMITS.patternLength, 'is too long'),
      ),
    ),
  ),
  score: described('How strong the evidence is.', Score),
  action: described('In place of a score. "allow" is for hosts.', v.picklist(['block', 'ask', 'allow'])),
  examples: described(
    'Cases that the rule must and must not match.',
    v.strictObject({ match: v.optional(Examples), clean: v.optional(Examples) }),
  ),
});
export type RuleEntry = v.InferOutput<typeof RuleEntry>;

export const TuningSchema = v.strictObject({
  budgetPerDomain: v.optional(Count),
  budgetOverall: v.optional(Count),
  budgetFromPages: v.optional(Count),
  budgetRecoveryMs: v.optional(v.pipe(Count, v.minValue(1, 'must be at least 1'))),
  settleMs: v.optional(Count),
});

export const RuleFileSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: described('The version of this format.', v.literal(1, 'must be 1')),
  thresholds: described(
    'The scores from which a request asks and is blocked.',
    v.strictObject({ ask: v.optional(Threshold), block: v.optional(Threshold) }),
  ),
  tuning: described('Budgets of unasked loads, and timing.', TuningSchema),
  hosts: described(
    'Added to the shipped host lists.',
    v.strictObject({
      quiet: described('Hosts whose logs strangers cannot read.', Texts),
      search: described('Search engines: conversation text in a clicked link asks.', Texts),
      pages: described(
        'Searches and articles that a clicked link opens at once.',
        v.array(v.pipe(v.string(), v.regex(PAGE_ENTRY, 'Expected a form such as example.net/search?q&lang'))),
      ),
    }),
  ),
  rules: v.optional(v.array(RuleEntry)),
});
export type RuleFileData = v.InferOutput<typeof RuleFileSchema>;

/** DeepFang's sanitizer file. Its other top-level keys configure DeepFang itself. */
export const DeepFangSchema = v.object({
  rules: v.array(
    v.object({
      name: Text,
      pattern: v.pipe(Text, v.maxLength(LIMITS.patternLength, 'is too long')),
      action: v.picklist(['deny', 'allow']),
      reason: v.optional(v.string()),
    }),
  ),
});
