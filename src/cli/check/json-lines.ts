import { once } from 'node:events';
import type { Engine } from '../../engine/engine-api';
import { resultOf } from '../../library/result';
import { visibleJson } from '../../library/visible';
import { type Decision, failedDecision } from '../../policy/verdict/decision';
import { type CaseOptions, judgeCase } from '../../policy/verdict/judge-case';
import { type Line, readLines } from './lines';

type Fields = readonly [name: string, value: unknown][];

function judgeLine(engine: Engine, line: Line, defaults: Fields, options: CaseOptions): Decision {
  if (line instanceof Error) return failedDecision(line);
  let input: unknown;
  try {
    input = JSON.parse(line);
  } catch (error) {
    // The parser's own message quotes the line, which may hold a secret.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    return failedDecision(`not valid JSON${position ? ` at column ${Number(position) + 1}` : ''}`);
  }
  if (typeof input !== 'object' || input === null || Array.isArray(input))
    return failedDecision('a case is a JSON object');
  // Filled in place, since V8 takes microseconds over a spread that gains fields.
  for (const [field, value] of defaults) if (!(field in input)) Reflect.set(input, field, value);
  return judgeCase(engine, input, options);
}

function jsonOf(decision: Decision, lineNumber: number): string {
  const { verdict, score, findings, basis, error } = decision;
  if (error !== undefined)
    return visibleJson(resultOf({ ...decision, error: `line ${lineNumber}: ${error}` }));
  if (findings.length > 0) return visibleJson(resultOf(decision));
  // Most results hold fixed words only, and writing those out takes a tenth of the time.
  return `{"verdict":"${verdict}","score":${score},"findings":[],"basis":"${basis}"}`;
}

/** Answers each line of standard input as soon as it is complete. Returns whether all were allowed. */
export async function checkJsonLines(
  engine: Engine,
  defaults: object,
  options: CaseOptions,
): Promise<boolean> {
  const given = Object.entries(defaults).filter(([, value]) => value !== undefined);
  let allAllowed = true;
  let answered = 0;
  let read = 0;
  const answer = (decision: Decision): string => {
    answered++;
    allAllowed &&= decision.verdict === 'allow';
    return `${jsonOf(decision, answered)}\n`;
  };
  for await (const lines of readLines(process.stdin)) {
    let output = '';
    for (const line of lines) {
      read++;
      if (line === '') continue;
      // Empty lines at the end are no cases. Those before a case get a result, to keep the two files in step.
      while (answered < read - 1) output += answer(failedDecision('the line is empty'));
      output += answer(judgeLine(engine, line, given, options));
    }
    if (output !== '' && !process.stdout.write(output)) await once(process.stdout, 'drain');
  }
  return allAllowed;
}
