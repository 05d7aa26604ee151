import { isShippedRule } from '../settings/rule-entries';
import type { ActivityEntry } from './activity-entry';

type Mask = (text: string) => string;

/** A rule's id as the log holds it. A shipped id is public, and masking a word in it would give the term away. */
export function loggedRuleId(id: string, mask: Mask): string {
  return isShippedRule(id) ? id : mask(id);
}

/** Masks every field that can hold the person's own wording, such as a rule's id and reason or a site's address. */
export function maskedEntry(entry: ActivityEntry, mask: Mask): ActivityEntry {
  if (entry.kind === 'change')
    return { ...entry, site: entry.site && mask(entry.site), summary: mask(entry.summary) };
  return {
    ...entry,
    site: mask(entry.site),
    destination: mask(entry.destination),
    error: entry.error && mask(entry.error),
    findings: entry.findings.map((finding) => ({
      ...finding,
      rule: loggedRuleId(finding.rule, mask),
      reason: mask(finding.reason),
      storedReason: finding.storedReason && mask(finding.storedReason),
      place: mask(finding.place),
      excerpt: mask(finding.excerpt),
    })),
  };
}
