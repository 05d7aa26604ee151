import { parse as parseHost } from 'tldts';
import type { Field } from '../web/fields';
import { snakeCase, word } from './tool-names';

const READ_VERB =
  'get|list|read|search|find|lookup|look_up|query|fetch|retrieve|describe|view|show|count|check(?!_(?:in|out|off)(?:_|$))';
/** Only a known service may stand before the verb, since `clear_search_results` has a verb there. */
const SERVICE =
  `airtable asana brave calendar confluence contacts discord docs drive dropbox email figma gcal gdrive github
  gitlab gmail google hubspot jira linear mail maps notion outlook salesforce sentry sheets slack stripe tavily teams
  trello zendesk`.replace(/\s+/g, '|');
const READS = new RegExp(`^(?:(?:${SERVICE})_){0,2}(?:${READ_VERB})(?:_|$)`);
/** A second verb, as in `read_and_send` and `search_replace`. */
const ALSO_ACTS = word(
  `and or then n send write replace delete remove create set update edit modify add move execute exec run apply pay buy
  submit publish upload save install mark clear reset cancel approve accept forward`.replace(/\s+/g, '|'),
);
const CREDENTIAL = word('secrets?|tokens?|passwords?|credentials?|keys?|env|cookies?');
/** `mcp__server__tool`, Gemini CLI's `mcp_server_tool`, and `server.tool`. */
const SERVER_PREFIX = /^mcp__.*?__|^mcp_[^_]+_|^[\w-]+[.:/]/;

const ACTION_KEY = /^(?:method|action|operation|op|command|cmd|script|code)$/;
const READ_ACTION = new RegExp(`^(?:${READ_VERB})(?:_|$)`);
const CHANGE_FLAG = /^(?:mark|delete|remove|send|create|save|write|notify|auto)(?:_|$)/;
/** These give a place to look in, or what to look for. */
const NO_HOST_KEY = word(
  'q|query|pattern|keywords?|terms?|filename|repo|repository|package|library|sender|from|email',
);
const HOST_KEY = /(?:^|_)(?:urls?|uris?|links?|href|host|hostname|domain|site|website|endpoint|server)$/;
/** Nothing, a switch, a path on the service, or a scheme of the service's own. */
const NO_WEB_ADDRESS = /^(?:true|false|)$|^\/(?![/\\])|^(?!https?:)[a-z][\w+.-]*:\/\//i;
/** These endings are suffixes of hosts too. */
const FILE_NAME = /^[\w .-]+\.(?:md|py|rs|sh|pl|so|zip|mov|cc|java|tf)$/i;
const REMOTE = /^(?:s?ftps?|ssh|wss?|smb|s3|gs|git|ldaps?|redis|mysql|postgres(?:ql)?|mongodb\S{0,4}):\/\//i;
const HOST = /^(?:\/\/)?([^\s/:@?#]{4,253})(?:[:/?#]|$)/;

/** A tool's own name in snake case, without its server's. */
export function ownName(tool: string): string {
  return snakeCase(tool.replace(SERVER_PREFIX, ''));
}

/**
 * Whether the name of a tool that the catalogue lacks says that it only reads. Whoever installed the tool chose the
 * name, and the model cannot change it.
 */
export function namesRead(tool: string): boolean {
  const name = ownName(tool);
  return READS.test(name) && !ALSO_ACTS.test(name) && !CREDENTIAL.test(name);
}

function namesHost(value: string): boolean {
  const host = HOST.exec(value)?.[1];
  if (!host) return REMOTE.test(value);
  const { isIcann, isIp, domain, publicSuffix = '' } = parseHost(host);
  return !!isIp || (!!domain && (!!isIcann || /^(?:example|test)$/.test(publicSuffix ?? '')));
}

/** Whether the arguments ask more of a reading tool than to read, or send it to a host that is not among `urls`. */
export function asksForMore(fields: readonly Field[], urls: readonly string[]): boolean {
  return fields.some(({ name, value = '' }) => {
    const key = snakeCase(name.slice(-64));
    const text = value.slice(0, 300).trim();
    if (ACTION_KEY.test(key) && text && !READ_ACTION.test(snakeCase(text))) return true;
    if (CHANGE_FLAG.test(key) && !/^(?:false|0|)$/.test(text)) return true;
    if (REMOTE.test(text) || (key === '' && text.startsWith('{'))) return true;
    if (NO_HOST_KEY.test(key) || FILE_NAME.test(text) || urls.some((url) => isSameHost(text, url)))
      return false;
    return (HOST_KEY.test(key) && !NO_WEB_ADDRESS.test(text)) || namesHost(text);
  });
}

function isSameHost(text: string, url: string): boolean {
  const whole = /^https?:/i.test(text) ? text : `https://${text}`;
  return URL.canParse(whole) && new URL(whole).hostname === new URL(url).hostname;
}
