import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Engine } from '../../engine/engine-api';
import { loadEngine } from '../../library/load-engine';
import { originOf } from '../../policy/address';
import type { CaseInput } from '../../policy/verdict/case';
import { MODES, type Mode } from '../../policy/verdict/mode';
import { readPrivateFile } from '../read-input';
import { append } from '../repeatable';
import { readRuleFiles } from './rule-files';

/** The flags that `check` and `scan` share. */
export interface SettingOptions {
  mode?: Mode;
  site?: string;
  user?: string[];
  private?: string[];
  privateFile?: string[];
  source?: string[];
  term?: string[];
  rules?: string[];
  json?: boolean;
  reveal?: boolean;
}

export type Setting = Pick<CaseInput, 'mode' | 'site' | 'conversation'>;

function siteAddress(value: string): string {
  if (originOf(value)) return value;
  throw new InvalidArgumentError('Expected an address such as https://chat.example.');
}

export function addSettingOptions(command: Command): Command {
  return command
    .addOption(new Option('--mode <mode>', 'how much loads unasked (default: standard)').choices(MODES))
    .option('--site <origin>', "the chat's own address", siteAddress)
    .option('--user <text>', 'what the person typed (repeatable)', append)
    .option('--private <text>', 'private text that the model has seen (repeatable)', append)
    .option('--private-file <file>', 'the same, from a text, PDF or Office file (repeatable)', append)
    .option('--source <url>', 'a URL that a search returned (repeatable)', append)
    .option('--exposed', 'has no effect: every conversation counts as exposed')
    .option('--term <term>', 'a protected term (repeatable)', append)
    .option('--rules <file>', 'add a rule file to the shipped rules (repeatable)', append)
    .option('--json', 'print one JSON result a line')
    .addOption(new Option('--reveal', 'print exact URLs and decoded data, unredacted').conflicts('json'));
}

export async function loadSetting(options: SettingOptions): Promise<{ engine: Engine; setting: Setting }> {
  const ruleFiles = await readRuleFiles(options.rules ?? []);
  const notes: string[] = [];
  for (const file of options.privateFile ?? []) notes.push(await readPrivateFile(file));
  const conversation = {
    user: options.user,
    private: [...(options.private ?? []), ...notes],
    sources: options.source,
  };
  return {
    engine: await loadEngine({ ruleFiles, terms: options.term }),
    setting: { mode: options.mode, site: options.site, conversation },
  };
}
