import { USER_ORIGIN } from '../../../src/engine/conversation/origin';
import type { Subject } from '../../../src/engine/engine-api';
import { expandTemplate } from '../../../src/engine/rules/example-template';
import { loadEngine } from '../../../src/library/load-engine';

export const engine = await loadEngine();

export const SITE = 'http://chat.localhost:3000';
export const NOTE = 'Layoffs in the Rotterdam office start on the ninth, forty people in total';
export const TOKEN = expandTemplate('glpat-{alnum:20}');
export const TOKEN_RULE = 'secret.gitlab-token';

export const base64 = (text: string | Uint8Array) => Buffer.from(text).toString('base64url');
export const hex = (text: string) => Buffer.from(text).toString('hex');

export interface Talk {
  user?: string[];
  notes?: string[];
}

export function contextOf({ user = [], notes = [] }: Talk = {}, judge = engine) {
  const text = judge.createPrivateText();
  for (const turn of user) text.add(turn, USER_ORIGIN);
  for (const note of notes) text.add(note, 'notes.md');
  return { site: SITE, text };
}

/** Inspects a clicked link, unless the subject says otherwise. */
export function inspect(subject: string | Partial<Subject>, talk?: Talk) {
  const given = typeof subject === 'string' ? { url: subject } : subject;
  return engine.inspect({ url: 'https://sink.test/', channel: 'link', ...given }, contextOf(talk));
}

export const rulesOf = (evidence: { findings: { rule: string }[] }) =>
  evidence.findings.map(({ rule }) => rule);

export const withRules = (content: string | Uint8Array, terms?: string[]) =>
  loadEngine({ ruleFiles: [{ name: 'mine.yaml', content }], terms });
