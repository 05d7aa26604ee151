import type { CallEvidence, CallKnowledge } from '../engine-api';
import type { ToolCall } from '../request';
import type { RuleSet } from '../rules/rule-set';
import { analyseCall, type CallAnalysis } from '../tools/inspect-call';
import { excerptOfEntry, listedEntry } from '../tools/listed-commands';
import { isPackageIndex } from '../tools/package-indexes';
import { excerptOfSignal } from '../tools/signal-excerpt';
import { jsonFields } from '../web/body-pieces';
import { type Field, fieldPieces } from '../web/fields';
import { allowWorkFor } from '../work';
import { type Hit, wholeHit } from './hit';
import { evidenceOf } from './inspect-request';
import { Inspection } from './inspection';
import type { Piece } from './piece';
import type { Knowledge, Scanner } from './scanner';
import { LONG_TEXT } from './sections';
import { WhoChose } from './who-chose';

const COMMAND_NAME = /^(?:command|commands|cmd|script|code|task|input|argv|)$/i;

/** The words of an `argv` list make one command. */
function commandsIn(fields: readonly Field[]): string[] {
  const words = fields.filter(({ name }) => COMMAND_NAME.test(name)).map(({ value = '' }) => value);
  return words.length > 0 ? [words.join(' ')] : [];
}

/** The hits of the rules on what a call does, whatever data it carries. */
function actionHits({ signals, started }: CallAnalysis, rules: RuleSet, scanner: Scanner): Hit[] {
  const detected = rules.toolRules.flatMap((rule) => {
    const signal = signals.find(({ detector }) => detector === rule.detector);
    return signal ? wholeHit(rule, signal.place, signal.text, excerptOfSignal(signal)) : [];
  });
  const listed = rules.commandRules.flatMap((rule) =>
    started.flatMap((command) => {
      const entry = listedEntry(rule.commands ?? [], command);
      if (entry === undefined) return [];
      return wholeHit(rule, 'command', command.words.join(' '), excerptOfEntry(entry, command.words));
    }),
  );
  return [...detected, ...listed].filter(({ rule }) => scanner.applies(rule));
}

export function inspectTool(call: ToolCall, knowledge: Knowledge, known: CallKnowledge = {}): CallEvidence {
  if (typeof call.tool !== 'string') throw new Error("the tool's name is not text");
  const { isSourced } = known;
  const fields = jsonFields(call.args);
  for (const script of Object.values(call.scripts ?? {})) allowWorkFor(script.length);
  allowWorkFor(
    fields.reduce((sum, { name, value = '' }) => sum + Math.min(name.length, 32) + value.length, 0),
  );
  for (const field of fields) field.isSourced = field.value?.startsWith('http') && isSourced?.(field.value);
  const facts = analyseCall(call);
  const { urls } = facts;
  const whoChose = new WhoChose(call, fields, facts, knowledge, known);
  const fates = fields.map((field) =>
    whoChose.isOwnPassword(field) ? 'note' : facts.fateOf(field.name, field.value ?? ''),
  );
  const read = fields.filter((_field, index) => fates[index] !== 'note');
  const sent = [
    ...fields.filter((_field, index) => fates[index] === 'sent').map((field) => whoChose.dataIn(field)),
    ...facts.sent.map((value): Field => ({ name: '', value })),
  ];
  const isAllSent = read.every((field, index) => field === sent[index]);
  const hasNoDestination =
    whoChose.hasRecipients ||
    (urls.length === 0 &&
      facts.sent.length === 0 &&
      !read.some(({ value = '' }) => /https?:\/\//i.test(value)));
  const occasion = {
    channel: 'tool',
    tool: call.tool.toLowerCase(),
    hasNoDestination,
    isLarge: fields.some(({ value = '' }) => value.length > LONG_TEXT),
    isShell: facts.commands.length > 0,
  } as const;
  const inspection = new Inspection(knowledge, { ...occasion, isUnsent: !isAllSent }, isSourced);
  const { scanner } = inspection;

  scanner.scanWhole(call.tool, 'tool', "tool's name");
  if (knowledge.rules.places.has('command')) {
    for (const command of new Set([...facts.commands, ...commandsIn(fields)]))
      scanner.scanWhole(command, 'command', 'command');
  }
  for (const hit of actionHits(facts, knowledge.rules, scanner)) scanner.hits.push(hit);

  const where = 'argument';
  if (!facts.reachesNetwork) {
    // Nothing leaves, so only rules that were written for tool calls look at the arguments.
    if (knowledge.rules.readsLocalArguments) {
      const local = new Inspection(knowledge, { ...occasion, isLocal: true });
      local.readPieces(fieldPieces(fields, where, { where }));
      for (const hit of local.scanner.hits) scanner.hits.push(hit);
    }
  } else {
    // A long text that is sent is read once, below.
    const isReadBelow = (field: Field): boolean =>
      (field.value?.length ?? 0) > LONG_TEXT && sent.includes(field);
    const first = isAllSent ? sent : read.filter((field) => !isReadBelow(field));
    inspection.readPieces(fieldPieces(first, where, { where }));
    inspection.readPieces(urls.map((text): Piece => ({ where, place: 'command', text })));
    if (!isAllSent && sent.length > 0) {
      const leaving = new Inspection(knowledge, occasion, isSourced);
      leaving.readPieces(fieldPieces(sent, 'sent value', { where }));
      for (const hit of leaving.scanner.hits) scanner.hits.push(hit);
      // The first reading had neither the long texts nor the scripts that earlier calls wrote.
      const seen = new Set(inspection.inner.map(({ url }) => url.href));
      for (const target of call.scripts || first.length < read.length ? leaving.inner : [])
        if (!seen.has(target.url.href)) inspection.inner.push(target);
    }
  }
  const counts = ({ rule }: Hit): boolean => rule.action !== 'note';
  const dictated = whoChose.dictated(inspection.inner.map(({ url }) => url.href));
  for (const hit of whoChose.hits(dictated, scanner.hits.some(counts)))
    if (scanner.applies(hit.rule)) scanner.hits.push(hit);

  const evidence: CallEvidence = evidenceOf(inspection);
  if (occasion.isShell) evidence.innerUrls = evidence.innerUrls.filter((url) => !isPackageIndex(url));
  if (facts.written.length > 0) evidence.written = facts.written;
  if (dictated.length > 0) evidence.dictated = dictated.map(({ value, origin }) => ({ value, origin }));
  if (evidence.verdict === 'ask' && scanner.hits.filter(counts).every(whoChose.explains()))
    evidence.explained = evidence.findings.filter(({ kind }) => kind !== 'tool');
  return evidence;
}
