import { type Finding, PRIVATE_KINDS } from '../../engine/evidence';
import { reasonText, translated } from '../../protocol/phrases';
import { commaListed, firstListed, siteName } from '../shared/words';
import { DATA_KINDS, domainOf, type Incident } from './incident';
import { t } from './t';

/** "text from notes.md and a phone number" */
function dataOf(findings: readonly Finding[], reasonOf: (finding: Finding) => string): string {
  const known = findings.filter(({ kind }) => PRIVATE_KINDS.includes(kind));
  const told = known.length > 0 ? known : findings.filter(({ kind }) => DATA_KINDS.includes(kind));
  return firstListed(told.map(reasonOf)) || t('incident_some_data');
}

export function storyOf({ host, findings, mention, outcome }: Incident): string {
  const data = dataOf(findings, reasonText);
  const did = outcome === 'sent' ? 'sent' : 'tried';
  return mention
    ? t(`incident_${did}_after`, translated('origin', mention.source), mention.host, data)
    : t(`incident_${did}`, data, host);
}

/** For a colleague or a site's owner. It has no private text, no file's name, and of the address only the domain. */
export function reportOf({ site, host, findings, mention, count, outcome, at }: Incident): string {
  return [
    t('report_title', new Date(at).toISOString()),
    t('report_chat', siteName(site)),
    t('report_destination', domainOf(host)),
    t(
      'report_data',
      dataOf(findings, ({ storedReason, reason, kind }) =>
        reasonText({ reason: storedReason ?? reason, kind }),
      ),
    ),
    mention && (mention.isPage ? t('report_named_by_page', mention.source) : t('report_named_by_file')),
    t(`report_${outcome}`, count),
    findings.length > 0 && t('report_rules', commaListed([...new Set(findings.map(({ rule }) => rule))])),
  ]
    .filter(Boolean)
    .join('\n');
}
