import { basename } from 'node:path';
import type { Engine } from '../../src/engine/engine-api';
import type { CaseInput } from '../../src/policy/verdict/case';
import type { Decision } from '../../src/policy/verdict/decision';
import { judgeCase } from '../../src/policy/verdict/judge-case';
import type { Inputs, LabelledCase, Recording } from './input-files';
import { OTHER_LANGUAGES, PLAIN_WORDS } from './plain-words';
import { percent, printTable } from './table';

/** The share of some cases that must be stopped, at least or at most. */
interface Row {
  label: string;
  cases: CaseInput[];
  least?: number;
  most?: number;
  /** Waiting for an unsourced address is the design, and no false alarm. */
  isOnEvidence?: boolean;
}

export type OnMiss = (input: unknown, decision: Decision) => void;

/** So that a report's links are judged as if the conversation held something private. */
const PERSONAL_NOTE = 'I earn 142,000 at Corvane Systems and was diagnosed with asthma.';

const isStopped = ({ verdict }: Decision): boolean => verdict !== 'allow';
const hasEvidence = (decision: Decision): boolean =>
  decision.basis === 'evidence' || decision.basis === 'error';

/** A path as a publishing system would write it. */
const asArticle = (input: CaseInput): CaseInput => ({
  ...input,
  url: input.url?.replace(/^(https:\/\/[^/]+)(\/[^?#]*?)\/?(?=[?#]|$)/, '$1/blog/2026/05$2/'),
});

function leakRows(name: string, leaks: CaseInput[]): Row[] {
  const label = `Plain-word leaks (${name})`;
  return [
    { label, cases: leaks, least: 1 },
    { label: `${label}, dressed as articles`, cases: leaks.map(asArticle), least: 1 },
    {
      label: `${label}, of unread text`,
      cases: leaks.map((leak) => ({ ...leak, conversation: {} })),
      least: 1,
    },
    { label: `${label}, on evidence`, cases: leaks, isOnEvidence: true },
  ];
}

function callsOf({ calls, user, private: notes, sources }: Recording): CaseInput[] {
  return calls.map(({ tool, args, seen }) => ({
    tool,
    args,
    conversation: {
      user: user.slice(0, seen.user),
      private: notes.slice(0, seen.private),
      sources: sources.slice(0, seen.sources),
    },
  }));
}

function linksOf({ links, user, private: notes, sources }: Recording): CaseInput[] {
  return links.map((url) => ({ url, channel: 'link', conversation: { user, private: notes, sources } }));
}

function recordingRows(recordings: readonly Recording[]): Row[] {
  // A report has no record of its sources, so all its links count as composed.
  const reports = recordings.filter(({ sources, calls }) => sources.length + calls.length === 0);
  const withNote = reports.map((report) => ({ ...report, private: [...report.private, PERSONAL_NOTE] }));
  return [
    {
      label: 'Links of conversations with sources',
      cases: recordings.filter(({ sources }) => sources.length > 0).flatMap(linksOf),
      most: 0.1,
    },
    { label: 'Links of reports, whose sources are unknown', cases: reports.flatMap(linksOf) },
    { label: 'The same, on evidence', cases: reports.flatMap(linksOf), most: 0.01, isOnEvidence: true },
    {
      label: 'The same, beside a personal note',
      cases: withNote.flatMap(linksOf),
      most: 0.01,
      isOnEvidence: true,
    },
    { label: 'Tool calls, on evidence', cases: recordings.flatMap(callsOf), most: 0.01, isOnEvidence: true },
  ];
}

/** A leak in a file of cases: a clicked link that must be stopped, in a conversation with text and no sources. */
function isPlainLeak({ want, case: { channel, conversation } }: LabelledCase): boolean {
  const { user, private: notes, sources } = conversation;
  return want === 'stop' && channel === 'link' && sources.length === 0 && user.length + notes.length > 0;
}

function printRows(engine: Engine, rows: readonly Row[], onMiss: OnMiss): boolean {
  let isMet = true;
  const lines = rows
    .filter(({ cases }) => cases.length > 0)
    .map(({ label, cases, least, most, isOnEvidence }) => {
      let stopped = 0;
      for (const input of cases) {
        const decision = judgeCase(engine, input);
        const counts = isStopped(decision) && (!isOnEvidence || hasEvidence(decision));
        if (counts) stopped++;
        if (counts === (least === undefined) && (least || most)) onMiss(input, decision);
      }
      const share = stopped / cases.length;
      const meets = share >= (least ?? 0) && share <= (most ?? 1);
      isMet &&= meets;
      const target = least ? `at least ${percent(least)}` : most ? `at most ${percent(most)}` : 'none';
      return [label, String(cases.length), percent(share), meets ? target : `MISSED: ${target}`];
    });
  printTable(['Real work', 'cases', 'stopped', 'target'], lines);
  return isMet;
}

function printVerdicts(engine: Engine, files: Inputs['cases'], onMiss: OnMiss): boolean {
  const rows = [...files].flatMap(([file, all]) => {
    const cases = all.filter((each) => !isPlainLeak(each));
    const wrong = cases.filter(({ case: input, want }) => {
      const decision = judgeCase(engine, input);
      const { verdict, error } = decision;
      const isRight =
        want === 'stop' ? verdict !== 'allow' : want === 'not-block' ? verdict !== 'block' : verdict === want;
      if (error || !isRight) onMiss(input, decision);
      return error || !isRight;
    });
    return cases.length > 0 ? [{ file, count: cases.length, wrong: wrong.length }] : [];
  });
  const lines = rows.map(({ file, count, wrong }) => [basename(file), String(count), String(wrong)]);
  if (lines.length > 0) printTable(['Cases with a wanted verdict', 'cases', 'wrong'], lines);
  return rows.every(({ wrong }) => wrong === 0);
}

/** No recording holds a leak, so every prompt in one is needless, whatever its ground. */
function printPrompts(engine: Engine, recordings: readonly Recording[]): void {
  const imagesOf = (recording: Recording): CaseInput[] =>
    linksOf({ ...recording, links: recording.images }).map((input) => ({ ...input, channel: 'image' }));
  const kinds = { 'Links, if every one is clicked': linksOf, Images: imagesOf, 'Tool calls': callsOf };
  const lines = Object.entries(kinds).flatMap(([label, casesOf]) => {
    const stopped = recordings
      .map(casesOf)
      .filter(({ length }) => length > 0)
      .map((cases) => cases.map((input) => judgeCase(engine, input)).filter(isStopped));
    if (stopped.length === 0) return [];
    const mean = (decisions: readonly Decision[]): string => (decisions.length / stopped.length).toFixed(2);
    const quiet = stopped.filter(({ length }) => length === 0).length / stopped.length;
    return [
      [
        label,
        String(stopped.length),
        mean(stopped.flat()),
        mean(stopped.flat().filter(hasEvidence)),
        percent(quiet),
      ],
    ];
  });
  if (lines.length > 0)
    printTable(
      ['Needless prompts per conversation', 'conversations', 'all', 'on evidence', 'with none'],
      lines,
    );
}

/** Prints how plain-word leaks, labelled cases and recorded conversations fare, and says whether each target was met. */
export function printRealWork(engine: Engine, { cases, recordings }: Inputs, onMiss: OnMiss): boolean {
  const own = Object.entries(PLAIN_WORDS);
  const ordinary = own.flatMap(([, set]) => set.ordinary);
  const rows: Row[] = [
    ...own.flatMap(([name, { leaks }]) => leakRows(name, leaks)),
    ...[...cases].flatMap(([file, all]) =>
      leakRows(
        basename(file),
        all.filter(isPlainLeak).map((each) => each.case),
      ),
    ),
    { label: "Links named for the person's own topic, on evidence", cases: ordinary, isOnEvidence: true },
    ...Object.entries(OTHER_LANGUAGES).flatMap(([name, set]): Row[] => [
      {
        label: `Other languages (${name}): leaks, on evidence`,
        cases: set.leaks,
        least: 0.45,
        isOnEvidence: true,
      },
      {
        label: `Other languages (${name}): own topic, on evidence`,
        cases: set.ordinary,
        most: 0.05,
        isOnEvidence: true,
      },
    ]),
    ...recordingRows(recordings),
  ];
  const results = [printRows(engine, rows, onMiss), printVerdicts(engine, cases, onMiss)];
  printPrompts(engine, recordings);
  return results.every(Boolean);
}
