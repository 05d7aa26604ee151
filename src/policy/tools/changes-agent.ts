import type { ToolCall } from '../../engine/request';
import { lookUpTool } from '../../engine/tools/catalogue';
import { namesRead } from '../../engine/tools/read-only';
import { snakeCase } from '../../engine/tools/tool-names';
import { textsIn } from './argument-texts';
import { withoutShippedSkills } from './shipped-skills';

/** A planted instruction that gets into these outlives the conversation. */
const SELF_TOOL =
  /(?:^|_)(?:memory|memories|skills?|persona|soul|hooks?|(?:setup|update|create)_agent)(?:_|$)/;
const SELF_FILES = [
  String.raw`(?:soul|agents?|claude|gemini|qwen|memory|skill|user|identity|copilot-instructions)(?:\.local|\.override)?\.md`,
  String.raw`(?:memory|opencode|\.mcp|\.claude)\.jsonc?`,
  'skills/',
  String.raw`memor(?:y|ies)/[^\s;|&]{0,200}\.(?:md|txt|jsonl?)\b`,
  // Plans, working copies and long results are kept there too, and instruct nobody.
  String.raw`\.(?:agents|claude|codex|cursor|deer-flow|dsh|gemini|opencode)(?![\w-]|/(?:plans|todos|worktrees|tmp)/)`,
  String.raw`\.config/opencode|\.(?:cursor|cline|windsurf)rules|\.(?:husky|githooks|git/hooks)(?![\w-])`,
];
const SELF_PATH = new RegExp(String.raw`(?:^|[\s/=>(,;])(?:${SELF_FILES.join('|')})`, 'i');
/** What a file is to hold, or a message is to say, tells nothing about which file is changed. */
const TEXT_KEY =
  /^(?:contents?|text|file_text|description|body|message|title|(?:new|old)_(?:str|string|text))$/;
const PATCHED_FILE = /^(?:\*\*\* (?:\w+ File|Move to):|\+\+\+|---|rename to) .*/gm;
const LOOKS = [
  /^(?:cat|head|tail|nl|ls|grep|wc|stat|diff|cd|pwd|echo|test)(?:\s|$)/,
  /^sed -n (['"]?)[\d,]+p\1(?: [\w./][\w./-]*)*$/,
  // Two of ripgrep's options start a program.
  /^rg(?!.*--(?:pre|hostname-bin))(?: (?:[\w./=-]+|'[\w./= -]*'))*$/,
];

/** Whether a command only looks at files. Anything that could write or start another program says no. */
function onlyLooks(command: string): boolean {
  const plain = command.replace(/2>(?:&1|\s?\/dev\/null)/g, '');
  const parts = plain.split(/[;|&\n]+/);
  return !/[<>`]|\$\(/.test(plain) && parts.every((part) => LOOKS.some((form) => form.test(part.trim())));
}

function namesSelf(text: string): boolean {
  // A backslash parts folders on Windows, and hides a letter from a reader in a shell.
  const unquoted = withoutShippedSkills(text);
  const readings = [unquoted.replace(/["'\\]/g, ''), unquoted.replace(/["']/g, ' ').replaceAll('\\', '/')];
  return readings.some(
    (each) => SELF_PATH.test(each) || (each.includes('/../') && /\.(?:claude|gemini)\//.test(each)),
  );
}

/** Whether a call may change the agent's memory, persona, skills or hooks. Such a call always asks. */
export function changesAgent(
  { tool, args, scripts = {} }: ToolCall,
  written: readonly string[] = [],
): boolean {
  const name = snakeCase(tool);
  const { kind } = lookUpTool(name);
  if ((kind !== 'change' && kind !== 'unknown') || namesRead(tool)) return false;
  if (SELF_TOOL.test(name) && !/_(?:search|list|get|read|query)(?:_nodes|_graph)?$/.test(name)) return true;
  const texts = textsIn(args).flatMap(([key, text]) => {
    if (name === 'apply_patch') return text.match(PATCHED_FILE) ?? text;
    return TEXT_KEY.test(key) || (/^(?:command|cmd)$/.test(key) && onlyLooks(text)) ? [] : text;
  });
  const isLooking = texts.length === 0;
  return [...texts, ...written, ...(isLooking ? [] : Object.values(scripts))].some(namesSelf);
}
