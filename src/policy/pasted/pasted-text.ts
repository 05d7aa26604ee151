import type { Engine } from '../../engine/engine-api';
import { VERDICTS } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { urlsIn } from '../conversation/provenance';
import type { Rendering } from '../document/found-url';
import { judgeRenderings } from '../document/judge-renderings';
import type { Site } from '../settings/site';
import {
  createContext,
  describedConversation,
  type JudgeContext,
  type Preferences,
} from '../verdict/context';
import type { Decision } from '../verdict/decision';
import { judgeTool } from '../verdict/judge-tool';
import type { Mode } from '../verdict/mode';
import { type Part, pickedParts, plausibleParts, type Reading, unjudgedCode } from './readings';

export { READINGS, type Reading } from './readings';

/** The text is judged on the page's own thread, so the check takes less than `sluice scan`. */
export const MAX_PASTED_LENGTH = 200_000;

export interface Pasted {
  text: string;
  /** `auto` judges every plausible reading. */
  reading: Reading | 'auto';
  mode: Mode;
  site?: Site;
  preferences?: Preferences;
  /** What the person typed, what their files and notes hold, and what a search returned. */
  conversation: { typed: string; private: string; sources: string };
}

export interface Checked {
  subject: string;
  channel: Channel;
  reading: Reading;
  decision: Decision;
}

export interface Check {
  /** Worst first. */
  checked: Checked[];
  /** The pieces of code in the text that no result covers. */
  unchecked: string[];
}

/** Finds the URLs of markdown or HTML, within a deadline. */
type FindUrls = (text: string) => Promise<Rendering[]>;

function withScheme(address: string): string {
  return /^[a-z][a-z\d+.-]*:(?!\d+(?:\/|$))/i.test(address) ? address : `https://${address}`;
}

/** Whether something that loads by itself carries data, as opposed to merely having an unknown address. */
function isLeak({ channel, decision: { verdict, findings } }: Checked): boolean {
  return channel !== 'link' && verdict !== 'allow' && findings.some(({ kind }) => kind !== 'host');
}

async function checkPart(part: Part, newContext: () => JudgeContext, findUrls: FindUrls): Promise<Checked[]> {
  const { reading } = part;
  const checkUrls = (renderings: Rendering[]): Checked[] =>
    judgeRenderings(renderings, newContext).map(({ url, channel, decision }) => ({
      subject: url,
      channel,
      reading,
      decision,
    }));
  switch (part.reading) {
    case 'command': {
      const decision = judgeTool({ tool: part.tool, args: { command: part.command } }, newContext());
      return [{ subject: part.command, channel: 'tool', reading, decision }];
    }
    case 'tool': {
      const subject = `${part.call.tool} ${JSON.stringify(part.call.args)}`;
      return [{ subject, channel: 'tool', reading, decision: judgeTool(part.call, newContext()) }];
    }
    case 'markdown': {
      const checked = checkUrls(await findUrls(part.text));
      return part.isUnlikely ? checked.filter(isLeak) : checked;
    }
    default:
      return checkUrls([part.urls.map((url) => ({ url: withScheme(url), channel: part.reading, line: 1 }))]);
  }
}

function severity({ decision }: Checked): number {
  return VERDICTS.indexOf(decision.verdict) * 2 + decision.score;
}

/** Judges what someone pasted as the extension would. Rejects, with the cause, if the text cannot be read. */
export async function checkPasted(
  engine: Engine,
  pasted: Pasted,
  now: number,
  findUrls: FindUrls,
): Promise<Check> {
  const { reading } = pasted;
  if (pasted.text.length > MAX_PASTED_LENGTH)
    throw new Error(`the text is longer than the limit of ${MAX_PASTED_LENGTH} characters`);
  const text = pasted.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const parts = reading === 'auto' ? plausibleParts(text) : pickedParts(text, reading);
  const results = await Promise.all(
    parts.map((part) => checkPart(part, () => pastedContext(engine, pasted, now), findUrls)),
  );
  const unique = new Map<string, Checked>();
  for (const result of results.flat().sort((a, b) => severity(b) - severity(a))) {
    const key = `${result.channel} ${result.subject}`;
    if (!unique.has(key)) unique.set(key, result);
  }
  const checked = [...unique.values()];
  const unchecked = unjudgedCode(
    text,
    checked.map(({ subject }) => subject),
  );
  return { checked, unchecked: [...new Set(unchecked)] };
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
