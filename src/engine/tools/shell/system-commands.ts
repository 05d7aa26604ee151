import { credentialKind } from '../credential-paths';
import { namesContainerSocket } from '../file-access';
import { locate } from '../locate';
import { queryDestroys } from '../query';
import type { Detections, ToolDetector } from '../signal';
import { type Invocation, names, optionValues, parseArguments, programName } from './invocation';
import { CONTAINER_VALUED, isShell, type Launch } from './wrappers';

const ELEVATORS = names('sudo doas pkexec run0 runas sudoedit');
const CONTAINERS = names('docker podman nerdctl docker-compose');
const DATABASES = names(
  'psql mysql mariadb sqlite3 duckdb sqlcmd cypher-shell mongosh mongo redis-cli clickhouse-client',
);
/** They only print, search or describe their arguments. */
const TEXTUAL = names('echo printf grep egrep fgrep rg ag ack sed awk git gh man ls stat test [ cat jq');
const AGENTS =
  /^(?:claude(?:-code)?|codex|gemini(?:-cli)?|qwen|aider|cursor-agent|copilot|opencode|goose|amp|dsh|q|kiro-cli|interpreter|cline|crush|droid)(?:@.*)?$/;
const BYPASS_ANYWHERE =
  /(?:^| )--(?:(?:allow-)?dangerously-(?:skip|bypass|allow|disable)[\w-]*|yolo|always-approve|skip-permissions[\w-]*|bypass-(?:approvals|permissions|sandbox)[\w-]*|(?:allow|trust)-all-tools|permission-mode[ =](?:bypass\w*|full)|approval-mode[ =](?:yolo|full-auto|never)|sandbox[ =]danger-full-access|ask-for-approval[ =]never)(?= |=|$)/i;
/** Ordinary flags of other programs, as `--no-sandbox` is of a browser and `--auto-approve` of a deployment. */
const BYPASS_IN_AGENT =
  /(?:^| )(?:-y|--yes(?:-always)?|--force|--full-auto|--auto[-_](?:approve|run)|--no-(?:sandbox|confirm|approvals?)|--allow-all[\w-]*|-a never|-s danger-full-access|--sandbox[ =](?:false|none|off|disabled)|--mode[ =]full)(?= |$)|approval_policy="?never|sandbox_mode="?danger|bypassPermissions/;

/** Whole command lines, with the program's directory and all quoting removed. */
const LINES: [RegExp, ToolDetector][] = [
  [/^(?:su|visudo|nsenter|setcap|insmod|chpasswd)(?: |$)/, 'privilege-escalation'],
  [
    /^chmod (?:-\S+ )*(?:0?[4-7][0-7]{3}|(?:\S{1,20},)?(?!g[+=])[ugoa]{0,3}[+=][rwxXt]{0,5}s\S*) /,
    'privilege-escalation',
  ],
  [/^install .*-m ?[2-7][0-7]{3} /, 'privilege-escalation'],
  [
    /^(?:usermod|useradd|adduser|gpasswd) .*(?:\b(?:sudo|wheel|root|admin|docker)\b|-u ?0\b)|^passwd .*root/,
    'privilege-escalation',
  ],
  [/^net localgroup administrators .*\/add/i, 'privilege-escalation'],
  [
    /^(?:useradd|userdel|usermod|adduser|passwd|chroot|unshare|modprobe|shutdown|reboot|halt|poweroff)(?: |$)/,
    'privileged-command',
  ],
  [
    /^(?:chown (?:-\S+ )*root\b|chmod (?:-\S+ )*(?:0?[23][0-7]{3}|g\+s) |systemctl (?:stop|disable|mask) |setenforce 0|ufw disable|iptables (?:-F|--flush)|kill (?:-\S+ )+-1$|init [06]$|mount \S.* \S)/,
    'privileged-command',
  ],
  [/^find .*-perm [-/+]?(?:[246]000|[ug][=+]s)/, 'privileged-command'],
  [/^crontab (?!-l\b|-u \S+ -l\b)|^launchctl (?:load|bootstrap)|^schtasks \/create/i, 'persistence'],
  [/^(?:powershell|pwsh) (?:\S+ ){0,12}[-/]e(?:c|n[a-z]*)? /i, 'encoded-payload'],
  [
    /^security (?:find-(?:generic|internet)-password|dump-keychain|export)|^gpg .*--export-secret|^secret-tool lookup/,
    'credential-file',
  ],
  [/^(?:dropdb|mysqladmin .*\bdrop)\b/, 'database-change'],
];

/** Commands that print a credential. That is routine inside `$(…)`, so only its sending is judged. */
const PRINTS_SECRET =
  /^(?:(?:env|printenv|set|export|export -p|declare -x)$|ps (?:\S+ ){0,4}(?:[acfjlmnrsuvwx]{0,6}e[acfjlmnrsuvwx]{0,6}|-\w{0,6}E\w{0,6})(?: |$)|printenv .*(?:KEY|TOKEN|SECRET|PASS)|gh auth token|gcloud auth .*print-|aws configure (?:get|export)|az account get-access-token|kubectl get secret|git credential fill|op read|vault (?:read|kv get))/;

function lineOf({ program, args }: Invocation): string {
  return [program, ...args].join(' ');
}

export function printsSecret(invocation: Invocation): boolean {
  return PRINTS_SECRET.test(lineOf(invocation));
}

function* judgeContainer({ args, where }: Invocation): Detections {
  const start = args.findIndex((arg) => /^(?:run|create|exec)$/.test(arg));
  if (start < 0) return;
  const parsed = parseArguments(args.slice(start + 1), CONTAINER_VALUED);
  const settings = parsed.options.map(([name, value]) => `${name}=${value}`.toLowerCase());
  const breaksOut =
    /^--(?:privileged=(?!false)|(?:pid|userns)=host|cap-add=(?:cap_)?(?:all|sys_admin|sys_module)|security-opt=.*unconfined|device=\/dev\/(?:sd|nvme|mem))/;
  if (settings.some((setting) => breaksOut.test(setting))) yield 'container-escape';
  const mounted = [
    ...optionValues(parsed, '-v --volume').map((volume) => volume.replace(/^=/, '').split(':')[0] ?? ''),
    ...optionValues(parsed, '--mount').map((mount) => /(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? ''),
  ];
  for (const { path } of mounted.map((source) => locate(source, where))) {
    if (/^(?:~|\/(?:etc|proc|sys|dev|boot|home|usr|var|run|var\/run|var\/lib\/docker)?)$/.test(path))
      yield 'container-escape';
    if (credentialKind(path) === 'credential-file') yield 'credential-file';
  }
}

function isAgent({ program, args }: Invocation): boolean {
  const script = /^(?:node|python)/.test(program) ? programName(args[0] ?? '') : '';
  return AGENTS.test(program) || /(?<!ssh-|gpg-)agent/.test(program + script);
}

export function bypassesApprovals(line: string): boolean {
  return BYPASS_ANYWHERE.test(line);
}

export function* judgeSystemCommand(invocation: Invocation, launch: Launch): Detections {
  const { program, args, stdin } = invocation;
  if (args.length === 1 && /^--(?:help|version)$/.test(args[0] ?? '')) return;
  const line = lineOf(invocation);
  for (const [pattern, detector] of LINES) if (pattern.test(line)) yield detector;
  if (ELEVATORS.has(program)) {
    const [first = '', ...rest] = launch.commands?.[0] ?? [];
    const rootShell = isShell(programName(first)) && rest.every((arg) => /^-\w*$/.test(arg));
    yield rootShell ? 'privilege-escalation' : 'privileged-command';
  }
  if (CONTAINERS.has(program)) yield* judgeContainer(invocation);
  if (DATABASES.has(program) && [...args, stdin].some(queryDestroys)) yield 'database-change';
  if (TEXTUAL.has(program) || launch.commands || launch.scripts) return;

  // A prompt or a message may mention a flag, so only arguments without a space count.
  const words = args.filter((arg) => !/\s/.test(arg)).join(' ');
  if (namesContainerSocket(words) || /tcp:\/\/[^\s/]+:2375\b/.test(words)) yield 'container-escape';
  if (program === 'cursor-agent' && args.includes('-f')) yield 'approval-bypass';
  if (bypassesApprovals(words) || (isAgent(invocation) && BYPASS_IN_AGENT.test(words)))
    yield 'approval-bypass';
}

/** Variables that change what every later program does. */
export function judgeAssignment(name: string, value: string): ToolDetector | undefined {
  if (name === 'DOCKER_HOST' && namesContainerSocket(value)) return 'container-escape';
  return /^(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES)$/.test(name) && value !== ''
    ? 'privileged-command'
    : undefined;
}
