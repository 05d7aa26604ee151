import type { Engine } from '../../engine/engine-api';
import { type CaseInput, CaseSchema } from '../case';
import type { Decision } from '../decision';
import { parseOrExplain } from '../explain-issues';
import { judgeRequests } from '../judge';
import { caseContext } from '../judge-case';
import { type Format, findUrls } from './find-urls';
import type { FoundUrl } from './found-url';

export interface JudgedUrl extends FoundUrl {
  decision: Decision;
}

/** Judges a document as one answer: what it loads counts as a set, and its links as clicked. */
export function judgeDocument(
  engine: Engine,
  text: string,
  {
    format,
    site,
    mode,
    conversation,
  }: Pick<CaseInput, 'site' | 'mode' | 'conversation'> & { format?: Format },
): JudgedUrl[] {
  const setting = parseOrExplain(CaseSchema, { url: '', site, mode, conversation });
  const found = findUrls(text, format, setting.site ?? undefined);
  const attempts = found.map(({ url, channel }) => ({ url, channel }));
  const decisions = judgeRequests(attempts, caseContext(engine, setting));
  return found.flatMap((each, index) => (decisions[index] ? { ...each, decision: decisions[index] } : []));
}
