import { expect, test } from 'vitest';
import { isSearchable } from '../../../src/policy/audit/term-search';
import { setEnabled, setFields, setHost, setScore } from '../../../src/policy/settings/rule-edits';
import { hostEffect, originEffect, termEffect } from '../../../src/policy/settings/setting-effects';
import { defaultSettings } from '../../../src/policy/settings/settings';
import { withRules } from '../engine/trying';

const CHAT = 'https://chat.corp.example';
const site = (fields = {}) => ({
  origin: CHAT,
  mode: 'standard',
  dependencies: [],
  proxyPaths: [],
  allowWebRtc: false,
  ...fields,
});

async function inForce(edits, settings = {}, terms = []) {
  const rules = edits.reduce((yaml, edit) => edit(yaml), '');
  return {
    engine: await withRules(rules, terms),
    settings: { ...defaultSettings(), sites: [site()], ...settings },
    now: 0,
  };
}

const HOST = 'img.pictures.example';
const allow = setHost(HOST, 'allow');
const blockParent = setHost('pictures.example', 'block');

test.each([
  ['allowed', [allow], { verdict: 'allow' }],
  ['blocked', [setHost(HOST, 'block')], { verdict: 'block', ownSites: [] }],
  [
    'allowed under a blocked parent',
    [blockParent, allow],
    { verdict: 'block', rule: 'block.pictures.example' },
  ],
  [
    'allowed under a parent that asks',
    [blockParent, setScore('block.pictures.example', 0.6), allow],
    { verdict: 'ask' },
  ],
  [
    'allowed under a parent whose block is off',
    [blockParent, setEnabled('block.pictures.example', false), allow],
    { verdict: 'allow' },
  ],
  [
    'blocked under an allowed parent',
    [setHost('pictures.example', 'allow'), setHost(HOST, 'block')],
    { verdict: 'block' },
  ],
  [
    'blocked for images only',
    [setHost(HOST, 'block'), setFields(`block.${HOST}`, { channels: ['image'] })],
    { verdict: 'mixed' },
  ],
])('a host that is %s', async (_name, edits, effect) => {
  expect(hostEffect(await inForce(edits), HOST)).toMatchObject(effect);
});

test('an allowed host stays blocked by a term in its name, or by the shield', async () => {
  const named = await inForce([setHost('acme.pictures.example', 'allow')], {}, ['Acme']);
  expect(hostEffect(named, 'acme.pictures.example')).toMatchObject({
    verdict: 'block',
    rule: 'term.protected',
  });
  const shielded = await inForce([setHost('localhost:3080', 'allow')], { shieldedPorts: [3080] });
  expect(hostEffect(shielded, 'localhost:3080')).toMatchObject({ verdict: 'block', basis: 'shield' });
});

test('blocking the domain of a protected site does not keep the site from itself', async () => {
  expect(hostEffect(await inForce([setHost('corp.example', 'block')]), 'corp.example').ownSites).toEqual([
    CHAT,
  ]);
});

const scope = { site: CHAT, origin: `https://${HOST}`, channel: 'image' };
const grant = (fields = {}) => ({ ...scope, id: 'other', expiresAt: 1, ...fields });

test.each([
  ['nothing', [], {}, 'ask'],
  ['another grant', [], { grants: [grant()] }, 'allow'],
  ['a grant for another channel', [], { grants: [grant({ channel: 'fetch' })] }, 'ask'],
  ['an expired grant', [], { grants: [grant({ expiresAt: 0 })] }, 'ask'],
  ['a rule', [allow], {}, 'allow'],
  [
    'a dependency',
    [],
    { sites: [site({ dependencies: [{ origin: scope.origin, path: '/', type: 'image' }] })] },
    'allow',
  ],
  ['the relaxed mode', [], { sites: [site({ mode: 'relaxed' })] }, 'allow'],
  ['a block', [blockParent], { grants: [grant()] }, 'block'],
  ['a site that was removed', [], { sites: [] }, undefined],
])('after an undo, an origin is decided by %s', async (_name, edits, settings, verdict) => {
  expect(originEffect(await inForce(edits, settings), scope)?.verdict).toBe(verdict);
});

test.each([
  ['Project Kingfisher', [], 'block'],
  ['R&D #7', [], 'block'],
  ['Müller', [], 'block'],
  ['C++', [], 'none'],
  ['Kingfisher', [setEnabled('term.protected', false)], 'none'],
  ['Kingfisher', [setScore('term.protected', 0.6)], 'ask'],
  ['Kingfisher', [setScore('term.protected', 0.1)], 'none'],
])('the term %s, case %#', async (term, edits, effect) => {
  expect(termEffect(await inForce(edits, {}, [term]), term)).toBe(effect);
});

test('a term needs two letters or digits', () => {
  expect(['C++', 'C#', '$$$', '🙂🙂', 'C++11', 'Al', '東京'].filter(isSearchable)).toEqual([
    'C++11',
    'Al',
    '東京',
  ]);
});
