import type { Evidence } from '../evidence';
import type { ToolCall } from '../request';
import { TOOL_DETECTORS } from '../rules/built-ins';
import { excerptOfEntry, listedEntry } from '../tools/listed-commands';
import { TOOL_REGISTRY } from '../tools/registry';
import { jsonFields } from '../web/body-pieces';
import { type Field, fieldPieces } from '../web/fields';
import { allowWorkFor } from '../work';
import { evidenceOf } from './inspect-request';
import { Inspection } from './inspection';
import type { Piece } from './piece';
import type { Knowledge } from './scanner';

const COMMAND_NAME = /^(?:command|commands|cmd|script|code|task|input|argv|)$/i;

/** The words of an `argv` list make one command. */
function commandsIn(fields: readonly Field[]): string[] {
  const words = fields.filter(({ name }) => COMMAND_NAME.test(name)).map(({ value = '' }) => value);
  return words.length > 0 ? [words.join(' ')] : [];
}

export function inspectTool(
  given: ToolCall,
  knowledge: Knowledge,
  isSourced?: (url: string) => boolean,
): Evidence {
  if (typeof given.tool !== 'string') throw new Error("the tool's name is not text");
  // A copy, so that a detector's cache cannot outlive a change to the caller's object.
  const call = { tool: given.tool, args: given.args, workspace: given.workspace };
  const fields = jsonFields(call.args);
  allowWorkFor(
    fields.reduce((sum, { name, value = '' }) => sum + Math.min(name.length, 32) + value.length, 0),
  );
  for (const field of fields) field.isSourced = field.value?.startsWith('http') && isSourced?.(field.value);
  const facts = TOOL_REGISTRY.describeCall?.(call);
  const urls = facts?.urls ?? [];
  const fates = fields.map(({ name, value = '' }) => facts?.fateOf(name, value) ?? 'sent');
  const read = fields.filter((_field, index) => fates[index] !== 'note');
  const sent = [
    ...fields.filter((_field, index) => fates[index] === 'sent'),
    ...(facts?.sent ?? []).map((value): Field => ({ name: '', value })),
  ];
  const isAllSent = !fates.includes('kept');
  const hasNoDestination =
    urls.length === 0 && !facts?.sent.length && !read.some(({ value = '' }) => /https?:\/\//i.test(value));
  const occasion = {
    channel: 'tool',
    tool: call.tool.toLowerCase(),
    hasNoDestination,
    isShell: !!facts?.commands.length,
  } as const;
  const inspection = new Inspection(knowledge, { ...occasion, isUnsent: !isAllSent }, isSourced);
  const { scanner } = inspection;

  scanner.scanWhole(call.tool, 'tool', "tool's name");
  if (knowledge.rules.places.has('command')) {
    for (const command of new Set([...(facts?.commands ?? []), ...commandsIn(fields)]))
      scanner.scanWhole(command, 'command', 'command');
  }
  for (const rule of knowledge.rules.toolRules) {
    const detect = scanner.applies(rule) ? TOOL_DETECTORS.get(rule.detector ?? '') : undefined;
    for (const { text, span, excerpt, place = 'command' } of detect?.(call, rule.options) ?? []) {
      scanner.hits.push({
        rule,
        place,
        decodings: [],
        text,
        spans: [span ?? { start: 0, end: text.length }],
        excerpt,
      });
    }
  }

  for (const rule of knowledge.rules.commandRules) {
    for (const started of scanner.applies(rule) ? (facts?.started ?? []) : []) {
      const entry = listedEntry(rule.commands ?? [], started);
      if (entry === undefined) continue;
      const text = started.words.join(' ');
      const spans = [{ start: 0, end: text.length }];
      scanner.hits.push({
        rule,
        place: 'command',
        decodings: [],
        text,
        spans,
        excerpt: excerptOfEntry(entry, started.words),
      });
    }
  }

  const where = 'argument';
  if (facts?.reachesNetwork === false) {
    // Nothing leaves, so only rules that were written for tool calls look at the arguments.
    if (knowledge.rules.readsLocalArguments) {
      const local = new Inspection(knowledge, { ...occasion, isLocal: true });
      local.readPieces(fieldPieces(fields, where, { where }));
      for (const hit of local.scanner.hits) scanner.hits.push(hit);
    }
  } else {
    inspection.readPieces(fieldPieces(isAllSent ? sent : read, where, { where }));
    inspection.readPieces(urls.map((text): Piece => ({ where, place: 'command', text })));
    if (!isAllSent && sent.length > 0) {
      const leaving = new Inspection(knowledge, occasion, isSourced);
      leaving.readPieces(fieldPieces(sent, 'sent value', { where }));
      for (const hit of leaving.scanner.hits) scanner.hits.push(hit);
    }
  }
  return evidenceOf(inspection);
}
