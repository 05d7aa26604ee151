import type { JudgeContext } from '../verdict/context';
import type { Decision } from '../verdict/decision';
import { judgeRequests } from '../verdict/judge';
import { strictestDecision } from '../verdict/judge-case';
import { type FoundUrl, type Rendering, requestKey } from './found-url';

export interface JudgedUrl extends Omit<FoundUrl, 'isUnlikely'> {
  decision: Decision;
}

/**
 * Judges each rendering as an answer of its own, and gives each URL its strictest decision. Mixed into one
 * set, two spellings of every image would hide data that is split over them, and spend the budget twice.
 */
export function judgeRenderings(
  renderings: readonly Rendering[],
  newContext: () => JudgeContext,
): JudgedUrl[] {
  const decisions = new Map<string, Decision>();
  const listed = new Map<string, FoundUrl>();
  for (const rendering of renderings) {
    const onLines = new Map(rendering.map((found) => [`${found.line} ${requestKey(found)}`, found]));
    // An earlier rendering knows a URL's lines better.
    for (const [key, found] of onLines) if (!decisions.has(requestKey(found))) listed.set(key, found);
    const urls = [...onLines.values()];
    const attempts = urls.map(({ url, channel }) => ({ url, channel }));
    for (const [index, decision] of judgeRequests(attempts, newContext()).entries()) {
      const key = requestKey(urls[index] as FoundUrl);
      decisions.set(key, strictestDecision([decisions.get(key) ?? decision, decision]));
    }
  }
  return [...listed.values()]
    .flatMap(({ isUnlikely, ...found }) => {
      const decision = decisions.get(requestKey(found)) as Decision;
      return isUnlikely && decision.verdict === 'allow' ? [] : [{ ...found, decision }];
    })
    .sort((a, b) => a.line - b.line);
}
