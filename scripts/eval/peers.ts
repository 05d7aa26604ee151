import { createRequire } from 'node:module';
import { lintSource } from '@secretlint/core';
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

const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] };

/** Each with its default settings. Neither can be given the conversation. */
export const PEERS: readonly Peer[] = [
  {
    name: 'secretlint',
    async flags(url) {
      const source = { content: url, filePath: 'url.txt', ext: '.txt', contentType: 'text' } as const;
      return (await lintSource({ source, options: { config, noPhysicFilePath: true } })).messages.length > 0;
    },
  },
  {
    name: 'guardrails',
    flags: async (url) => (await secretKeysCheck({}, url, { threshold: 'balanced' })).tripwireTriggered,
  },
];
