import type { Whereabouts } from '../locate';
import { baseName } from '../scripts';

/** One program as it would be started, with quoting, variables and wrappers resolved. */
export interface Invocation {
  /** In lower case, without its directory or `.exe`. */
  program: string;
  /** The first word as it was given. */
  path: string;
  args: string[];
  stdin: string;
  where: Whereabouts;
}

export interface Arguments {
  operands: string[];
  /** Each option with its value, if it takes one. `-rf` is split into `-r` and `-f`. */
  options: [name: string, value: string][];
}

const nameSets = new Map<string, ReadonlySet<string>>();

/** The set is kept, so `list` must come from the code and never from a command. */
export function names(list: string): ReadonlySet<string> {
  const set = nameSets.get(list) ?? new Set(list.trim().split(/\s+/));
  nameSets.set(list, set);
  return set;
}

export function programName(path: string): string {
  const name = baseName(path);
  return name.endsWith('.exe') ? name.slice(0, -4) : name;
}

/**
 * Reads arguments as getopt does. `valued` lists the options that take a value. With `stopAtOperand`, the
 * first operand and all after it are left alone, as a wrapper leaves the command that it runs.
 */
export function parseArguments(args: readonly string[], valued = '', stopAtOperand = false): Arguments {
  const takesValue = names(valued);
  const parsed: Arguments = { operands: [], options: [] };
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    const isOption = arg.startsWith('-') && arg !== '-';
    if (arg === '--' || (stopAtOperand && !isOption)) {
      parsed.operands = parsed.operands.concat(args.slice(isOption ? at + 1 : at));
      break;
    }
    if (!isOption) parsed.operands.push(arg);
    else if (takesValue.has(arg)) parsed.options.push([arg, args[++at] ?? '']);
    else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=');
      parsed.options.push(equals < 0 ? [arg, ''] : [arg.slice(0, equals), arg.slice(equals + 1)]);
    } else {
      const seen = new Set<string | undefined>();
      for (let letter = 1; letter < arg.length; letter++) {
        if (seen.has(arg[letter])) continue;
        seen.add(arg[letter]);
        const name = `-${arg[letter]}`;
        parsed.options.push([name, takesValue.has(name) ? arg.slice(letter + 1) || (args[++at] ?? '') : '']);
        if (takesValue.has(name)) break;
      }
    }
  }
  return parsed;
}

export function optionValues({ options }: Arguments, wanted: string): string[] {
  const set = names(wanted);
  return options.filter(([name]) => set.has(name)).map(([, value]) => value);
}

export function hasOption(parsed: Arguments, wanted: string): boolean {
  return optionValues(parsed, wanted).length > 0;
}
