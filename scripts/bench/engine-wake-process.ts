import type { RuleFile } from '../../src/engine/engine-api';

// Nothing is imported up here, since loading the modules is part of what is measured.

export const BUNDLE_URL = import.meta.url;

export interface Wake {
  url: string;
  ruleFiles: RuleFile[];
  /** What the background stored when it last checked `ruleFiles`. */
  record?: unknown;
}

/** The steps of a wake, in a process that has loaded nothing yet. Returns the milliseconds that they took. */
export async function wake({ url, ruleFiles, record }: Wake): Promise<number> {
  // A browser has this loaded already, and Node loads it on first use.
  await crypto.subtle.digest('SHA-256', new Uint8Array());
  const started = performance.now();
  const { checkedAs, createEngine, nodeRunner, openSnapshot } = await import('./engine-wake-modules');
  const engine = await createEngine(nodeRunner, {
    ruleFiles,
    checkedAs: checkedAs(await openSnapshot(record), ruleFiles),
  });
  const { error } = engine.inspect({ url, channel: 'link' });
  // The log names the rules with each verdict.
  if (error || !engine.rulesHash) throw new Error(error);
  return performance.now() - started;
}

export async function recordOf(ruleFiles: { name: string; content: string }[]): Promise<unknown> {
  const { createEngine, nodeRunner, sealSnapshot } = await import('./engine-wake-modules');
  const { parseRuleFile } = await import('../../src/engine/rules/parse-rule-file');
  return sealSnapshot({
    texts: ruleFiles.map((file) => ({ content: file.content, data: parseRuleFile(file).data })),
    files: ruleFiles.map(({ name }, text) => ({ name, text })),
    rulesHash: (await createEngine(nodeRunner, { ruleFiles })).rulesHash,
  });
}
