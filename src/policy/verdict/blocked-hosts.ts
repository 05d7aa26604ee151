import type { RuleFile } from '../../engine/engine-api';
import { distinctHosts } from '../../engine/rules/distinct-hosts';
import { parseRuleFile } from '../../engine/rules/parse-rule-file';
import { HostList } from '../../engine/web/host-list';
import type { Dependency } from '../settings/site';

/**
 * Returns a test for whether these rule files block a dependency's host. The floor lets a dependency out before any
 * rule is asked, and before the engine has started, so it must not be told of such a one.
 */
export function blockedHostTest(files: readonly RuleFile[]): (dependency: Dependency) => boolean {
  const blocked = new HostList<true>();
  let unread = files;
  return ({ origin }) => {
    // Most sites have no dependencies, and then no list is needed.
    for (const { action, enabled, hosts = [] } of unread.flatMap(rulesIn)) {
      if (action === 'block' && enabled !== false)
        for (const host of distinctHosts(hosts)) blocked.add(host, true);
    }
    unread = [];
    const { hostname, port, protocol } = new URL(origin);
    return blocked.find(hostname, port || (protocol === 'https:' ? '443' : '80')).length > 0;
  };
}

function rulesIn(file: RuleFile): NonNullable<ReturnType<typeof parseRuleFile>['data']['rules']> {
  try {
    return parseRuleFile(file).data.rules ?? [];
  } catch {
    // The engine reports that, and blocks whatever it is asked about.
    return [];
  }
}
