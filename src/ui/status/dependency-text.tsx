import type { VNode } from 'preact';
import { type Dependency, dependencyAddress } from '../../policy/settings/site';
import { Captured } from '../shared/captured';
import { channelPlural } from '../shared/words';

export function dependencyKey(dependency: Dependency): string {
  return `${dependency.type} ${dependencyAddress(dependency)}`;
}

export function DependencyText(dependency: Dependency): VNode {
  return (
    <span>
      <Captured text={dependencyAddress(dependency)} />{' '}
      <span class="muted">· {channelPlural(dependency.type)}</span>
    </span>
  );
}
