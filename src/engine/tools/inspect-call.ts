import type { Started, Written } from '../detector-api';
import type { ToolCall } from '../request';
import { isLooseAddress, readAddress } from './address-argument';
import { type Fate, fateOfArgument } from './argument-fate';
import { commandsOf, launchOf } from './argument-launch';
import { type Argument, argumentsOf, stringsOf } from './call-arguments';
import { CallBudget, lengthOf } from './call-budget';
import { CallEffects } from './call-effects';
import { lookUpTool } from './catalogue';
import { codeReachesNetwork } from './inline-code';
import { judgeArgument } from './judge-argument';
import { joinPath, type Whereabouts } from './locate';
import { walkShell } from './shell/walk';
import type { ToolSignal } from './signal';
import {
  CODE_TOOL,
  DIRECTORY_KEY,
  FETCH_TOOL,
  FILE_TOOL,
  PATH_KEY,
  SHELL_TOOL,
  snakeCase,
  word,
} from './tool-names';
import { writtenBy } from './written-by';

/** What a tool call would do. */
export interface CallAnalysis {
  /** At most one for each detector. */
  signals: readonly ToolSignal[];
  /** The shell commands in it, as written. */
  commands: readonly string[];
  /** False if it is known to stay on the machine. Its arguments are then not searched for data or URLs. */
  reachesNetwork: boolean;
  /** Web addresses that it would fetch and that lack a scheme in its arguments, made whole. */
  urls: readonly string[];
  /** One of its arguments is a command or code. */
  runsProgram: boolean;
  /** One of its arguments is named as a web address. */
  hasAddress: boolean;
  started: readonly Started[];
  written: readonly Written[];
  /** What its commands and code hand to another machine, besides those addresses. */
  sent: readonly string[];
  /** Says which arguments a destination may get as they stand. */
  fateOf(name: string, value: string): Fate;
}

const ADDRESS_KEY = /(?:^|_)(?:urls?|uris?|links?|href)$/;

/** Some file tools fetch an address that is given as the path. */
function isRemotePath({ key, value }: Argument): boolean {
  const isPath = key === '' || PATH_KEY.test(key) || word('url|uri').test(key);
  return isPath && stringsOf(value).some((path) => /^\s*(?:(?!file:)\w{2,}:\/|[/\\]{2})/i.test(path));
}

/** A message to a sub-agent, or to a team mate, who has a plain name and is given a summary. */
function namesAnotherAgent({ key, value, siblings }: Argument): boolean {
  const isTeamMate =
    /^(?:to|recipient)$/.test(key) && 'summary' in siblings && /^[a-z*][\w-]*$/i.test(String(value));
  return key === 'subagent_id' || isTeamMate;
}

function addAddresses(tool: string, { key, value }: Argument, effects: CallEffects): void {
  const isFetched = FETCH_TOOL.test(tool);
  for (const address of stringsOf(value)) {
    if (!ADDRESS_KEY.test(key) && !(isFetched && isLooseAddress(key, address))) continue;
    const { url, isAmbiguous } = readAddress(address, isFetched);
    if (url) effects.urls.add(url);
    if (isAmbiguous) effects.detected('ambiguous-address', 'arguments', address);
  }
}

/** Finds what a tool call would do to the machine that runs it, and what it would send elsewhere. */
export function analyseCall(call: ToolCall): CallAnalysis {
  // An MCP tool is named with its server in front.
  const tool = snakeCase(call.tool.replace(/^(?:mcp__)?(?:filesystem|fs|functions)(?:__|[._:/])/, ''));
  const all = argumentsOf(call.args);
  const directory = all.find(({ key, value }) => DIRECTORY_KEY.test(key) && typeof value === 'string');
  const size = all.reduce(
    (sum, { value }) => sum + lengthOf(stringsOf(value)),
    lengthOf(Object.values(call.scripts ?? {})),
  );
  const budget = new CallBudget(size);
  const top: Whereabouts = { cwd: '.', workspace: call.workspace, budget };
  const where = directory ? { ...top, cwd: joinPath('.', String(directory.value)) } : top;
  // A script that uses up its budget must not end the inspection at the next argument, and lose what was found.
  const inShell: Whereabouts = { ...where, budget: new CallBudget(size) };

  const effects = new CallEffects(writtenBy(tool, all));
  const commands: string[] = [];
  const programs = new Set<string>();

  for (const argument of all) {
    const { key, value } = argument;
    // Each value is read with the tool's name and its own, and a list may hold many values.
    budget.read((tool.length + key.length) * (stringsOf(value).length || 1));
    const launch = launchOf(tool, argument, budget);
    if (launch) {
      programs.add(key);
      effects.reachesNetwork ||= launch.code?.some(codeReachesNetwork) ?? false;
      for (const command of commandsOf(launch)) commands.push(command);
      walkShell(launch, inShell, effects, call.scripts);
    } else {
      const text = typeof value === 'boolean' ? `${key}: ${value}` : stringsOf(value).join(' ');
      for (const detector of judgeArgument(tool, argument, argument === directory ? top : where))
        effects.detected(detector, 'arguments', text);
      addAddresses(tool, argument, effects);
    }
  }

  const { signals, urls, sent, started, written, reachesNetwork: reached } = effects;
  const launched = programs.size > 0;
  const isInward = lookUpTool(tool).inward || (tool === 'send_message' && all.some(namesAnotherAgent));
  const staysLocal =
    ((FILE_TOOL.test(tool) || isInward) && !reached && !all.some(isRemotePath)) ||
    (launched && !reached && SHELL_TOOL.test(tool) && !CODE_TOOL.test(tool));
  const kind = {
    tool,
    programs,
    hasAddress: all.some(({ key, value }) => ADDRESS_KEY.test(key) && stringsOf(value).some(Boolean)),
    isHttp: all.some(({ key }) => /^(?:method|host|base_url|endpoint)$/.test(key)),
  };
  return {
    signals: [...signals.values()],
    commands,
    urls: [...urls],
    started,
    written,
    runsProgram: launched,
    hasAddress: kind.hasAddress || urls.size > 0,
    sent: [...sent].filter(Boolean),
    reachesNetwork: !staysLocal,
    fateOf: (name, value) => fateOfArgument(kind, snakeCase(name), value),
  };
}
