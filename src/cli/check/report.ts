import { styleText } from 'node:util';
import type { Finding, Verdict, View } from '../../engine/evidence';
import { visible } from '../../library/visible';
import type { Basis, Decision } from '../../policy/verdict/decision';

const COLOURS = { allow: 'green', ask: 'yellow', block: 'red' } as const;
const INDENT = ' '.repeat(7);
const MAX_SHOWN = 300;

const WHY: Partial<Record<Basis, string>> = {
  local: 'It never leaves the browser.',
  'own-origin': 'It goes to the site itself.',
  dependency: 'The app itself depends on it.',
  grant: 'A rule allows this host.',
  sourced: 'The person typed this address, or a search returned it.',
  'quiet-host': "Strangers cannot read this host's logs.",
  clicked: 'The person clicked it, and it is sourced or the mode is relaxed.',
  'public-page': "It is a site's front page, or a search or an article that strangers cannot watch.",
  relaxed: 'No rule found anything, and the mode is relaxed.',
  'no-destination': 'No rule found anything, and it names no destination.',
  composed: 'No rule found anything, but the person did not type this address and no search returned it.',
  'composed-link': 'No rule found anything, but the person did not type this link and no search returned it.',
  strict: 'No rule found anything, but strict mode asks first.',
  budget: 'No rule found anything, but so many loads could spell out a message.',
};

function label(verdict: Verdict): string {
  const text = verdict.padEnd(INDENT.length - 1);
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(COLOURS[verdict], text) : text;
}

function shortened(text: string): string {
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}… (${text.length} characters)` : text;
}

function placeOf({ place, decodings }: Finding | View): string {
  return decodings.length > 0 ? `${place}, decoded from ${decodings.join(', then ')}` : place;
}

function findingLines(finding: Finding): string[] {
  const excerpt = /[^\s…]/.test(finding.excerpt) ? `: ${finding.excerpt}` : '';
  return [
    `Found ${finding.reason} (${finding.rule}, ${finding.score})`,
    `  in ${placeOf(finding)}${excerpt}`,
  ];
}

/** A verdict and its reasons for a person to read. `subject` is printed as it is given. */
export function describeDecision(subject: string, decision: Decision, reveal = false): string {
  const { verdict, basis, findings, views, error } = decision;
  const details = [
    ...(error === undefined ? [] : [`It could not be judged: ${error}`]),
    ...findings.flatMap(findingLines),
    ...(reveal ? views.map((view) => `Data in ${placeOf(view)}: ${view.text}`) : []),
    ...(WHY[basis] ? [WHY[basis]] : []),
  ];
  const heading = `${label(verdict)} ${visible(reveal ? subject : shortened(subject))}`;
  return [heading, ...details.map((line) => INDENT + visible(line))].join('\n');
}

export function exitCodeOf(decisions: readonly Decision[]): number {
  return decisions.every(({ verdict }) => verdict === 'allow') ? 0 : 1;
}
