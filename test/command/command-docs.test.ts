import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { parse } from 'unbash';
import { expect, test } from 'vitest';
import { CHANNELS } from '../../src/engine/request';
import { TOOL_DETECTORS } from '../../src/engine/tools/signal';
import { packageRoot } from '../../src/library/package-root';
import { filesIn, runSluice } from './run-sluice';

const page = readFileSync(join(packageRoot(), 'docs/command.md'), 'utf8');
const blocks = new MarkdownIt().parse(page, {}).filter((token) => token.type === 'fence');
/** A block's file name follows its language. */
const files = Object.fromEntries(
  blocks.map(({ info, content }) => [info.split(' ')[1], content]).filter(([name]) => name),
);
const cwd = filesIn(files);
mkdirSync(join(cwd, 'node_modules'));
symlinkSync(packageRoot(), join(cwd, 'node_modules/sluice'), 'junction');

const sessions = blocks
  .filter(({ info }) => info === 'console')
  .flatMap(({ content }) => content.split(/^\$ /m).slice(1))
  .map((session) => [session.slice(0, session.indexOf('\n')), session.slice(session.indexOf('\n') + 1)]);

test.each(sessions)('%s', (line, expected) => {
  const { name, args, redirects } = parse(line).commands[0].command;
  const words = args.map((word) => word.value);
  const output =
    name.value === 'node'
      ? execFileSync(process.execPath, words, { cwd, encoding: 'utf8' })
      : runSluice(words, { cwd, input: files[redirects[0]?.target.value] }).stdout;
  expect(output).toBe(expected);
});

test('the page lists every channel and every rule for tool calls', () => {
  const names = [...CHANNELS, ...TOOL_DETECTORS.map((name) => `tool.${name}`)];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
