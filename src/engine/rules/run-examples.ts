import { USER_ORIGIN } from '../conversation/origin';
import type { RuleEngine } from '../create-engine';
import type { Evidence } from '../evidence';
import { expandTemplate } from './example-template';
import type { Example, Rule } from './rule';
import type { ExampleCase } from './rule-schema';

export interface ExampleResult {
  /** As written in the rule file. */
  example: string;
  expected: 'match' | 'clean';
  passed: boolean;
  error?: string;
}

const EXAMPLE_URL = 'https://example.net/';

function asCase(example: Example, rule: Rule): ExampleCase {
  if (typeof example !== 'string') {
    return JSON.parse(JSON.stringify(example), (_key, value) =>
      typeof value === 'string' ? expandTemplate(value) : value,
    );
  }
  const text = expandTemplate(example);
  if (rule.where.includes('tool')) return { tool: text };
  if (rule.kind === 'tool') return { tool: rule.tools?.[0] ?? 'bash', args: { command: text } };
  if (/^(https?:\/\/|mailto:)/i.test(text)) return { url: text };
  return rule.hosts ? { url: `https://${text}/` } : { text };
}

/** Puts bare text in a place that the rule looks at. */
function placed(text: string, { where, tools }: Rule): ExampleCase & { body?: string; header?: string } {
  const escaped = encodeURIComponent(text);
  if (tools) return { tool: tools[0], args: text };
  if (where.includes('query')) return { url: `${EXAMPLE_URL}?${escaped}` };
  if (where.includes('body')) return { url: EXAMPLE_URL, body: text };
  if (where.includes('header')) return { url: EXAMPLE_URL, header: text };
  if (where.includes('path') || where.includes('url')) return { url: EXAMPLE_URL + escaped };
  if (where.includes('fragment')) return { url: `${EXAMPLE_URL}#${escaped}` };
  if (where.includes('userinfo')) return { url: `https://${escaped}@example.net/` };
  if (where.includes('host')) return { url: `https://${text}.example.net/` };
  return { tool: 'send', args: text };
}

function matches(engine: RuleEngine, rule: Rule, example: ExampleCase): boolean {
  const trial = engine.trial(rule, example.terms);
  const text = trial.createPrivateText();
  for (const turn of example.user ?? []) text.add(turn, USER_ORIGIN);
  for (const note of example.private ?? []) text.add(note, 'your notes');
  const context = { site: example.site, text };
  const { tool, args, url, body, header }: ReturnType<typeof placed> =
    example.text === undefined ? example : placed(example.text, rule);
  const urls = example.urls ?? (url === undefined ? [] : [url]);
  if (rule.action === 'allow') return urls.some((each) => trial.hostListing(each) === 'allowed');

  let results: Evidence[];
  if (tool !== undefined) {
    results = [trial.inspectTool({ tool, args: args ?? {}, workspace: example.workspace }, context)];
  } else if (urls.length > 0) {
    const request = {
      channel: example.channel ?? rule.channels?.[0] ?? (example.urls ? 'image' : 'link'),
      sourced: example.sourced,
      body: body === undefined ? undefined : { type: 'text/plain', data: body },
      headers: header === undefined ? undefined : { 'x-example': header },
    };
    results = trial.inspectSet(
      urls.map((each) => ({ ...request, url: each })),
      context,
    );
  } else throw new Error('an example needs "text", "url", "urls" or "tool"');
  const error = results.find((result) => result.error)?.error;
  if (error) throw new Error(error);
  return results.some(({ findings }) => findings.some((finding) => finding.rule === rule.id));
}

/** Runs a rule's examples against that rule alone, even if it is switched off. */
export function runExamples(engine: RuleEngine, rule: Rule): ExampleResult[] {
  return (['match', 'clean'] as const).flatMap((expected) =>
    rule.examples[expected].map((written): ExampleResult => {
      const example = typeof written === 'string' ? written : JSON.stringify(written);
      try {
        const passed = matches(engine, rule, asCase(written, rule)) === (expected === 'match');
        return { example, expected, passed };
      } catch (cause) {
        return { example, expected, passed: false, error: (cause as Error).message };
      }
    }),
  );
}
