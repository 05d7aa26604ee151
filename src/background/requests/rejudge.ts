import { hasEvidence } from '../../policy/approvals/pending-item';
import type { Decision } from '../../policy/verdict/decision';
import type { Attempt } from '../../policy/verdict/judge';
import type { Conversations } from '../conversations/conversations';
import type { Restorer } from '../conversations/restorer';
import type { PageRequest, RequestEntry } from '../queue/entries';
import type { PendingQueue } from '../queue/pending-queue';
import type { TabSites } from '../tabs/tab-sites';
import type { Checkpoint } from './checkpoint';
import type { Delivery } from './delivery';
import type { Verdicts } from './verdicts';

export interface RejudgeNeeds {
  queue: PendingQueue;
  tabs: TabSites;
  conversations: Conversations;
  restorer: Restorer;
  verdicts: Verdicts;
  checkpoint: Checkpoint;
  delivery: Delivery;
}

/** Judges waiting requests again, after an answer, news in their conversation, or a change of settings. */
export async function rejudge(needs: RejudgeNeeds, matches: (entry: RequestEntry) => boolean): Promise<void> {
  const { queue, tabs, conversations, verdicts, checkpoint, delivery } = needs;
  // Whether a host is the chat's server is a question that no news answers.
  const wanted = (): RequestEntry[] => queue.requests().filter((each) => !each.item.server && matches(each));
  const frameOf = ({ item }: RequestEntry): string => `${item.tabId} ${item.frameId} ${item.site}`;
  for (const [frame, { item }] of new Map(wanted().map((entry) => [frameOf(entry), entry]))) {
    const { tabId = -1, frameId = 0, site: origin, incognito = false } = item;
    const site = await tabs.ofFrame(tabId, frameId, origin);
    if (!site) continue;
    await needs.restorer.restoreShown(origin, tabId);
    const shown = conversations.shownIn(origin, tabId).map(({ thread }) => thread);
    // Read again, since the queue may have changed meanwhile. An item from another thread would be judged without
    // the text that it may carry.
    const live = wanted().filter((entry) => frameOf(entry) === frame && shown.includes(entry.thread));
    const cases = live.map(
      (entry): PageRequest => ({
        ...{ site, tabId, frameId, incognito, again: 'rechecked', replaces: entry.item.key },
        ...{
          request: withShownBody(entry),
          resume: entry.resume,
          firstUrl: entry.firstUrl,
          pageKept: entry.pageKept,
        },
      }),
    );
    for (const judgement of verdicts.judge(cases)) {
      const { pageRequest, decision } = judgement;
      const entry = live[cases.indexOf(pageRequest)] as RequestEntry;
      const isPausedClean = decision.basis === 'paused' && !hasEvidence(entry.item);
      if (entry.hasPayload && !isPausedClean && !isWorse(decision, entry)) continue;
      if (decision.verdict === 'allow') {
        const { basis, score, findings } = decision;
        void queue.close(entry.item.key, { verdict: 'allow', basis, score, findings }).catch(console.error);
      } else {
        const outcome = checkpoint.stop(judgement);
        if (entry.resume === 'element' && queue.get(entry.item.key) !== entry)
          delivery.tell(pageRequest, outcome);
      }
    }
  }
}

function withShownBody({ request, item: { subject } }: RequestEntry): Attempt {
  return subject.kind === 'request' && subject.body ? { ...request, body: { data: subject.body } } : request;
}

/** Only the start of a payload is kept, so it can show more evidence but never less. */
function isWorse({ verdict, findings }: Decision, { item }: RequestEntry): boolean {
  const isNew = findings.some(({ rule }) => !item.findings.some((known) => known.rule === rule));
  return item.verdict === 'ask' && (verdict === 'block' || (verdict === 'ask' && isNew));
}
