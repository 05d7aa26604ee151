import { homedir } from 'node:os';
import { relative } from 'node:path';
import type { Decision } from '../../policy/decision';

const COMMAND =
  /\bsluice\W{1,8}gate\b.{1,200}?(?:\b(?:un)?pair|\bpins\b.{1,200}?--accept|\bsetup\b.{1,200}?--remove)\b/;

/**
 * Refuses a tool call that plainly reaches for the gate's own secrets, which a file read would otherwise get
 * unasked. It reads names only, so it is no wall against an agent that has a shell.
 */
export function guardOwnState(stateDir: string): (args: unknown, decision: Decision) => Decision {
  const belowHome = relative(homedir(), stateDir);
  // `~/.local/state/sluice` and `$HOME/.local/state/sluice` share only this part with the full path.
  const name = /^\.\w/.test(belowHome) ? belowHome : stateDir;
  const quoted = JSON.stringify(name).slice(1, -1);
  const path = new RegExp(`${quoted.replace(/[^\w/]/g, '\\$&')}(?![\\w.-])`);

  return (args, decision) => {
    if (decision.error || args === undefined) return decision;
    const text = JSON.stringify(args);
    if (!path.test(text) && !COMMAND.test(text)) return decision;
    const finding = {
      rule: 'gate-own-state',
      kind: 'tool' as const,
      reason: "a reach for the gate's own credentials",
      score: 1,
      place: 'arguments',
      decodings: [],
      excerpt: '',
    };
    return {
      ...decision,
      verdict: 'block',
      basis: 'evidence',
      score: 1,
      findings: [finding, ...decision.findings],
    };
  };
}
