import type { HostEffect, TermEffect } from '../../../policy/settings/setting-effects';
import { sentences } from '../../../protocol/sentences';
import { basisSentence, commaListed } from '../../shared/words';
import { t } from '../t';

/** `warn` when a change was saved but does not do all that the person asked for. */
export interface Result {
  tone: 'good' | 'warn';
  text: string;
}

function causeOf({ rule, basis }: HostEffect): string {
  return rule ? t('rules_effect_rule', rule) : basisSentence(basis);
}

export function hostRuleResult(wanted: 'block' | 'allow', effect: HostEffect): Result {
  const { host, verdict, ownSites } = effect;
  if (verdict !== wanted)
    return { tone: 'warn', text: sentences(t(`rules_effect_${verdict}`, host), causeOf(effect)) };
  if (wanted === 'block' && ownSites.length > 0)
    return { tone: 'warn', text: t('blocked_but_own_site', host, commaListed(ownSites)) };
  return { tone: 'good', text: t(`rules_quick_done_${wanted}`, host) };
}

export function termResult(effect: TermEffect): Result {
  return effect === 'block'
    ? { tone: 'good', text: t('rules_quick_done_term') }
    : { tone: 'warn', text: t(`rules_effect_term_${effect}`) };
}

export function undoResult(effects: readonly HostEffect[]): Result {
  const told = effects.map((effect) => {
    if (effect.verdict === 'ask') return t('activity_undone_ask', effect.host);
    return sentences(
      t(effect.verdict === 'allow' ? 'activity_undone_allow' : 'activity_undone_block', effect.host),
      causeOf(effect),
    );
  });
  return {
    tone: effects.some(({ verdict }) => verdict === 'allow') ? 'warn' : 'good',
    text: sentences(t('activity_undone'), ...new Set(told)),
  };
}
