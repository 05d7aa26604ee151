import type { VNode } from 'preact';
import type { ManagedPolicy } from '../../../policy/settings/managed';
import { CapturedBlock } from '../../shared/captured';
import { commaListed, modeName } from '../../shared/words';
import { type Fact, Facts, Section } from '../parts';
import { t } from '../t';

export function ManagedSummary({ policy }: { policy: ManagedPolicy }): VNode {
  const sites = policy.sites.map(({ origin, mode }) => (
    <p key={origin}>{t('settings_managed_site', origin, modeName(mode))}</p>
  ));
  const facts: Fact[] = [
    [t('settings_managed_sites'), sites.length > 0 && sites],
    [t('settings_managed_mode'), policy.minimumMode && modeName(policy.minimumMode)],
    [t('settings_managed_overrides'), policy.forbidOverrides && t('settings_managed_forbidden')],
    [t('settings_managed_terms'), commaListed(policy.terms)],
    [t('settings_managed_ports'), commaListed(policy.shieldedPorts)],
    [
      t('settings_managed_rules'),
      policy.rules && <CapturedBlock text={policy.rules} label={t('settings_managed_rules')} />,
    ],
  ];
  return (
    <Section title={t('settings_managed')} about={t('settings_managed_about')}>
      <Facts facts={facts} />
    </Section>
  );
}
