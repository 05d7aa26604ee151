import type { GateProcess } from './gate-process';

/** Accepts on the command line all that waits there. */
export async function acceptAll(gate: GateProcess) {
  const flags = (await gate.command('pins')).match(/--accept \w+/g) ?? [];
  return gate.command('pins', ...flags.flatMap((flag) => flag.split(' ')));
}
