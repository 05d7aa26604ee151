import type { RuleFile } from '../../engine/engine-api';
import { HostList } from '../../engine/web/host-list';
import { ruleDataOf } from '../settings/rule-entries';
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
    const rules = unread.flatMap(({ content }) => ruleDataOf(content).rules ?? []);
    for (const { action, enabled, hosts = [] } of rules) {
      if (action === 'block' && enabled !== false) for (const host of hosts) blocked.add(host, true);
    }
    unread = [];
    const { hostname, port, protocol } = new URL(origin);
    return blocked.find(hostname, port || (protocol === 'https:' ? '443' : '80')).length > 0;
  };
}
