import * as v from 'valibot';
import { expect, it } from 'vitest';
import { loadEngine } from '../../../src/library/load-engine';
import { Conversation } from '../../../src/policy/conversation/conversation';
import { SiteSchema } from '../../../src/policy/settings/site';
import { judgeRequest } from '../../../src/policy/verdict/judge';
import { withServerChoices } from '../../../src/policy/verdict/server-choice';
import { madeUpJwt, madeUpKey } from '../../harness/secrets';

const engine = await loadEngine();
const CHAT = 'https://chat.example';
const site = v.parse(SiteSchema, {
  origin: CHAT,
  dependencies: [
    { origin: 'https://cdn.example', path: '/lib', type: 'script' },
    { origin: 'https://support.example', path: '/widget', type: 'frame' },
  ],
});
const [token, known] = [madeUpJwt(), madeUpJwt({ sub: 'in the notes' })];
const signIn = (state: string) => `https://id.example/auth?client_id=chat&state=${state}`;

it.each([
  ['a sign-in', 'navigation', `${CHAT}/sso?next=%2Fworkspace`, signIn(token), 'allow'],
  [
    'a clicked redirect with a token',
    'link',
    `${CHAT}/sso`,
    `https://id.example/login?state=${token}`,
    'allow',
  ],
  [
    'any other redirect that nobody clicked',
    'navigation',
    `${CHAT}/go`,
    'https://else.example/hunter2',
    'ask',
  ],
  [
    'a sign-in that the address dictates',
    'navigation',
    `${CHAT}/out?to=${encodeURIComponent(signIn('x'))}`,
    signIn('x'),
    'ask',
  ],
  ['the same with no scheme', 'navigation', `${CHAT}/out?to=id.example`, signIn('x'), 'ask'],
  ['the same in base64', 'navigation', `${CHAT}/out?to=${btoa(signIn('xyz'))}`, signIn('xyz'), 'ask'],
  ['a token that the address passed on', 'link', `${CHAT}/sso?state=${token}`, signIn(token), 'block'],
  ['a token from the conversation', 'link', `${CHAT}/sso`, signIn(known), 'block'],
  ['a key in a clicked redirect', 'link', `${CHAT}/go`, `https://else.example/?k=${madeUpKey()}`, 'block'],
  ["the site's redirect of an image", 'image', `${CHAT}/a.png`, signIn('x'), 'ask'],
  [
    "a dependency's redirect",
    'script',
    'https://cdn.example/lib',
    'https://edge.example/lib@2/a.js',
    'allow',
  ],
  [
    'one that the address dictates',
    'script',
    'https://cdn.example/lib/https://else.example/a',
    'https://else.example/a',
    'ask',
  ],
  ["a widget's own token", 'frame', undefined, `https://support.example/widget?chat=${token}`, 'allow'],
  [
    'a token from the conversation in a widget',
    'frame',
    undefined,
    `https://support.example/widget?chat=${known}`,
    'block',
  ],
] as const)('%s', (_name, channel, firstUrl, url, verdict) => {
  const conversation = new Conversation(engine);
  conversation.record({ type: 'private', text: `The session is ${known}`, origin: 'notes.md' });
  const context = { engine, conversation, site, mode: 'standard' as const, now: 0 };
  const topLevel = channel === 'link' || channel === 'navigation';
  const attempt = withServerChoices({ request: { url, channel }, firstUrl, topLevel }, context);
  expect(judgeRequest(attempt, context).verdict).toBe(verdict);
});
