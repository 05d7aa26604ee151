import { createRequire } from 'node:module';
import { PerformanceObserver } from 'node:perf_hooks';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';

export interface Peer {
  name: string;
  /** Whether it raises an alarm about the URL. */
  flags(url: string): Promise<boolean>;
}

type SecretKeysCheck = (
  context: object,
  text: string,
  config: object,
) => Promise<{ tripwireTriggered: boolean }>;

const { secretKeysCheck }: { secretKeysCheck: SecretKeysCheck } = createRequire(import.meta.url)(
  '@openai/guardrails',
);

// secretlint's profiler searches all its earlier marks for each new one, which takes minutes after a few
// thousand calls. Its observer is kept from starting, which can only make secretlint look faster.
const { observe } = PerformanceObserver.prototype;
PerformanceObserver.prototype.observe = () => {};
const { lintSource } = await import('@secretlint/core');
PerformanceObserver.prototype.observe = observe;

let calls = 0;

const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] };

/** Each with its default settings. Neither can be given the conversation. */
export const PEERS: readonly Peer[] = [
  {
    name: 'secretlint',
    async flags(url) {
      if (++calls % 1000 === 0) performance.clearMarks();
      const source = { content: url, filePath: 'url.txt', ext: '.txt', contentType: 'text' } as const;
      return (await lintSource({ source, options: { config, noPhysicFilePath: true } })).messages.length > 0;
    },
  },
  {
    name: 'guardrails',
    flags: async (url) => (await secretKeysCheck({}, url, { threshold: 'balanced' })).tripwireTriggered,
  },
];
