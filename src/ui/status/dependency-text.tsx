import type { VNode } from 'preact';
import type { Dependency } from '../../policy/settings/site';
import { Captured } from '../shared/captured';
import { channelPlural } from '../shared/words';

export function dependencyKey({ origin, path, type }: Dependency): string {
  return `${type} ${origin}${path}`;
}

export function DependencyText({ origin, path, type }: Dependency): VNode {
  return (
    <span>
      <Captured text={origin + path} /> <span class="muted">· {channelPlural(type)}</span>
    </span>
  );
}
