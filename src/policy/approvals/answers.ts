import type { CallScope } from '../tools/call-scope';
import { hasEvidence, type PendingItem } from './pending-item';

export const ANSWERS = [
  'once',
  'always',
  'block',
  'override',
  'own-words',
  'command',
  'recipient',
  'folder',
  'tool',
] as const;
export type Answer = (typeof ANSWERS)[number];

/**
 * What one answer means. All that it grants and remembers is filed under the answer's id, and undoing it removes
 * exactly that.
 */
export interface AnswerRule {
  verdict: 'allow' | 'block';
  isOffered(item: PendingItem): boolean;
  /** Why it is refused for an item that does not offer it. */
  refusal: string;
  /** Whether it may be given for this item together with others. */
  allowsBulk(item: PendingItem): boolean;
  /**
   * What it allows besides this request: the item's `grantOrigins`, links of the same pattern with the person's own
   * words, or calls within one of the item's `scopes`.
   */
  grants?: 'origins' | 'own-words' | 'scope';
  /** What holds when this very request comes again: it goes, it goes one time if it has failed, or it is denied. */
  remembers?: 'request' | 'one-use' | 'denial';
}

const asks = ({ verdict, overridable }: PendingItem): boolean => verdict === 'ask' && overridable;
/** A grant would be a record of a private window. */
const canGrant = (item: PendingItem): boolean =>
  asks(item) && !item.incognito && item.grantOrigins.length > 0;
const alone = (): boolean => false;

/** Whether one button may release the item with others. A tab can follow only one link, so those are left out. */
export function isClean(item: PendingItem): boolean {
  const leavesPage = ['link', 'navigation', 'form'].includes(item.channel);
  const takesOwnAnswer =
    leavesPage || item.server || item.changesAgent || item.review || item.dictated || item.carries?.length;
  return asks(item) && !hasEvidence(item) && !takesOwnAnswer;
}

export function scopeFor({ scopes }: PendingItem, answer: Answer): CallScope | undefined {
  return scopes?.find(({ kind }) => kind === answer);
}

const scoped = (answer: Answer): AnswerRule => ({
  verdict: 'allow',
  isOffered: (item) => asks(item) && scopeFor(item, answer) !== undefined,
  refusal: 'That call cannot be allowed for the whole conversation.',
  allowsBulk: alone,
  grants: 'scope',
});

export const ANSWER_RULES: Readonly<Record<Answer, AnswerRule>> = {
  once: {
    verdict: 'allow',
    isOffered: asks,
    refusal: 'That request cannot be allowed.',
    allowsBulk: isClean,
    remembers: 'request',
  },
  always: {
    verdict: 'allow',
    isOffered: canGrant,
    refusal: 'That request has no host that can be allowed for good.',
    allowsBulk: isClean,
    grants: 'origins',
    remembers: 'request',
  },
  'own-words': {
    verdict: 'allow',
    isOffered: (item) => canGrant(item) && item.offersOwnWords === true,
    refusal: 'That link holds more than your own words.',
    allowsBulk: alone,
    grants: 'own-words',
    remembers: 'request',
  },
  command: scoped('command'),
  recipient: scoped('recipient'),
  folder: scoped('folder'),
  tool: scoped('tool'),
  /** "Allow anyway", the only way to release an item whose verdict is `block`. */
  override: {
    verdict: 'allow',
    isOffered: ({ verdict, overridable }) => verdict === 'block' && overridable,
    refusal: 'That request cannot be allowed.',
    allowsBulk: alone,
    remembers: 'one-use',
  },
  block: {
    verdict: 'block',
    isOffered: () => true,
    refusal: '',
    allowsBulk: () => true,
    remembers: 'denial',
  },
};

export function offers(item: PendingItem, answer: Answer): boolean {
  return ANSWER_RULES[answer].isOffered(item);
}

/** Throws, with a sentence for the person, unless the answer fits every one of the items. */
export function checkAnswer(items: readonly PendingItem[], answer: Answer): void {
  const { refusal, allowsBulk } = ANSWER_RULES[answer];
  for (const item of items) {
    if (!offers(item, answer)) {
      throw new Error(
        offers(item, 'override') ? 'That request is blocked. Only "Allow anyway" can release it.' : refusal,
      );
    }
    if (items.length > 1 && !allowsBulk(item)) throw new Error('Answer that request by itself.');
  }
}
