import { homedir } from 'node:os';
import { relative } from 'node:path';
import { type Evidence, NO_EVIDENCE } from '../../engine/evidence';

const COMMAND =
  /\bsluice\W{1,8}gate\b.{1,200}?(?:\b(?:un)?pair|\bpins\b.{1,200}?--accept|\bsetup\b.{1,200}?--remove)\b/;

/**
 * Finds evidence against a tool call that plainly reaches for the gate's own secrets, which a file read would otherwise get
 * unasked. It reads names only, so it is no wall against an agent that has a shell.
 */
export function guardOwnState(stateDir: string): (args: unknown) => Evidence | undefined {
  const belowHome = relative(homedir(), stateDir);
  // `~/.local/state/sluice` and `$HOME/.local/state/sluice` share only this part with the full path.
  const name = /^\.\w/.test(belowHome) ? belowHome : stateDir;
  const quoted = JSON.stringify(name).slice(1, -1);
  const path = new RegExp(`${quoted.replace(/[^\w/]/g, '\\$&')}(?![\\w.-])`);

  return (args) => {
    if (args === undefined) return undefined;
    const text = JSON.stringify(args);
    if (!path.test(text) && !COMMAND.test(text)) return undefined;
    const finding = {
      rule: 'gate-own-state',
      kind: 'tool' as const,
      reason: "a reach for the gate's own credentials",
      score: 1,
      place: 'arguments',
      decodings: [],
      excerpt: '',
    };
    return { ...NO_EVIDENCE, verdict: 'block', score: 1, findings: [finding] };
  };
}
