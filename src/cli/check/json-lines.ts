import { once } from 'node:events';
import type { Engine } from '../../engine/engine-api';
import { isRecord } from '../../gate/json-values';
import { resultOf } from '../../library/result';
import { visibleJson } from '../../library/visible';
import type { CaseInput } from '../../policy/verdict/case';
import { type Decision, failedDecision } from '../../policy/verdict/decision';
import { type CaseOptions, judgeCase } from '../../policy/verdict/judge-case';
import { type Line, readLines } from './lines';

type Defaults = Pick<CaseInput, 'mode' | 'site' | 'conversation' | 'channel' | 'workspace'>;

function judgeLine(engine: Engine, line: Line, defaults: Defaults, options: CaseOptions): Decision {
  if (line instanceof Error) return failedDecision(line);
  let input: unknown;
  try {
    input = JSON.parse(line);
  } catch (error) {
    // The parser's own message quotes the line, which may hold a secret.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    return failedDecision(`not valid JSON${position ? ` at column ${Number(position) + 1}` : ''}`);
  }
  if (!isRecord(input)) return failedDecision('a case is a JSON object');
  // A line that gives only sources has left out the private text too.
  const own = input.conversation ?? {};
  const conversation = isRecord(own) ? { ...defaults.conversation, ...own } : own;
  return judgeCase(engine, { ...defaults, ...input, conversation }, options);
}

function jsonOf(decision: Decision, lineNumber: number): string {
  const error = decision.error === undefined ? undefined : `line ${lineNumber}: ${decision.error}`;
  return visibleJson(resultOf({ ...decision, error }));
}

/** Answers each line of standard input as soon as it is complete. Returns whether all were allowed. */
export async function checkJsonLines(
  engine: Engine,
  defaults: Defaults,
  options: CaseOptions,
): Promise<boolean> {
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
      output += answer(judgeLine(engine, line, defaults, options));
    }
    if (output !== '' && !process.stdout.write(output)) await once(process.stdout, 'drain');
  }
  return allAllowed;
}
