import type { Engine } from '../engine/engine-api';
import type { Channel } from '../engine/request';
import { Conversation } from './conversation';
import { type Decision, failedDecision } from './decision';
import { findUrls } from './document/find-urls';
import type { Grant } from './grant';
import { isGranted } from './grant';
import { judgeRequests, judgeTool, type Situation } from './judge';
import type { Mode } from './mode';
import { urlsIn } from './provenance';
import type { Site } from './site';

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
  grants: readonly Grant[];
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
    const situation = situationFor(engine, pasted, now);
    if (reading === 'command') {
      const command = text.trim().replace(/^\$ /, '');
      return [
        {
          subject: command,
          channel: 'tool',
          decision: judgeTool({ tool: 'bash', args: { command } }, situation),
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
    const decisions = judgeRequests(attempts, situation);
    return attempts.map(({ url, channel }, index) => ({
      subject: url,
      channel,
      decision: decisions[index] as Decision,
    }));
  } catch (error) {
    return [{ subject: text, channel: 'other', decision: failedDecision(error) }];
  }
}

function situationFor(
  engine: Engine,
  { mode, site, grants, conversation: texts }: Pasted,
  now: number,
): Situation {
  const conversation = new Conversation(engine);
  if (texts.typed) conversation.record({ type: 'typed', text: texts.typed });
  if (texts.private) conversation.record({ type: 'private', text: texts.private, origin: 'your notes' });
  if (texts.sources) conversation.record({ type: 'sources', urls: urlsIn(texts.sources), from: 'search' });
  // The key for grants of a single path stays in the background, so those never match here.
  const hashPath = (): string => '';
  return {
    engine,
    conversation,
    mode,
    site,
    now,
    isGranted: (url, channel) =>
      !!site && isGranted(grants, { site: site.origin, url, channel, now, hashPath }),
  };
}
