import type { Engine } from '../engine/engine-api';
import type { Channel } from '../engine/request';
import { type Decision, failedDecision } from './decision';
import { findUrls } from './document/find-urls';
import { judgeRequests, judgeTool } from './judge';
import type { Mode } from './mode';
import { urlsIn } from './provenance';
import type { Site } from './site';
import { createContext, describedConversation, type JudgeContext, type Preferences } from './verdict/context';

export const READINGS = ['image', 'link', 'markdown', 'command'] as const;
/** `image` and `link` read each line as a URL that loads by itself, or that the person clicks. */
export type Reading = (typeof READINGS)[number];

const URL_LINE = /^(?:[a-z][a-z\d+.-]*:\/\/|mailto:|data:|tel:)|^[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]\S*)?$/i;
const MARKUP = /\]\(|^\s*\[[^\]\n]+\]:|^\s*<[a-z!][^>\n]*>|<(?:img|a|iframe|link|script|style|video|svg)\b/im;
/** A program, a path or an assignment. A sentence starts with a capital letter. */
const COMMAND_START = /^(?:\$ |[a-z./~(][\w./~+-]*(?:[\s;|]|$)|\w+=|[A-Z][a-z]+-[A-Z]\w+\s|#!)/;

export interface Pasted {
  text: string;
  reading: Reading;
  mode: Mode;
  site?: Site;
  preferences?: Preferences;
  /** What the person typed, what their files and notes hold, and what a search returned. */
  conversation: { typed: string; private: string; sources: string };
}

export interface Checked {
  subject: string;
  channel: Channel;
  decision: Decision;
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function guessReading(text: string): Reading {
  if (linesOf(text).every((line) => URL_LINE.test(line))) return 'image';
  const command =
    COMMAND_START.test(text.trim()) && /\s-{1,2}\w|[|;$]|&&/.test(text.replace(/\S*:\/\/\S*/g, ''));
  if (MARKUP.test(text) && !(command && /^\s*\S+\s+["'-]/.test(text))) return 'markdown';
  return COMMAND_START.test(text.trim()) || urlsIn(text).length === 0 ? 'command' : 'markdown';
}

/** Judges what someone pasted as the extension would, all its URLs as one answer. Never throws. */
export function checkPasted(engine: Engine, pasted: Pasted, now: number): Checked[] {
  const { text, reading } = pasted;
  try {
    const context = pastedContext(engine, pasted, now);
    if (reading === 'command') {
      const command = text.trim().replace(/^\$ /, '');
      return [
        {
          subject: command,
          channel: 'tool',
          decision: judgeTool({ tool: 'bash', args: { command } }, context),
        },
      ];
    }
    const found =
      reading === 'markdown'
        ? findUrls(text, undefined, pasted.site?.origin)
        : linesOf(text).map((line) => ({
            url: /^[a-z][a-z\d+.-]*:(?!\d+(?:\/|$))/i.test(line) ? line : `https://${line}`,
            channel: reading,
          }));
    const attempts = [
      ...new Map(found.map(({ url, channel }) => [`${channel} ${url}`, { url, channel }])).values(),
    ];
    const decisions = judgeRequests(attempts, context);
    return attempts.map(({ url, channel }, index) => ({
      subject: url,
      channel,
      decision: decisions[index] as Decision,
    }));
  } catch (error) {
    return [{ subject: text, channel: 'other', decision: failedDecision(error) }];
  }
}

function pastedContext(
  engine: Engine,
  { mode, site, preferences, conversation: texts }: Pasted,
  now: number,
): JudgeContext {
  const description = { user: [texts.typed], private: [texts.private], sources: urlsIn(texts.sources) };
  const conversation = describedConversation(engine, description, { origin: 'your notes' });
  return createContext({ engine, conversation, mode, site, now, preferences });
}
