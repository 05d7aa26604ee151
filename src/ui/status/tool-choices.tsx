import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Counted } from '../../policy/conversation/seen';
import { DECLARED_KINDS, type DeclaredKind, declaredKind, type Site } from '../../policy/settings/site';
import { declareTool } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import { Captured } from '../shared/captured';
import { Details } from '../shared/details';
import { Failure } from '../shared/failure';
import { useSetting } from '../shared/use-setting';
import { t } from './t';

const CHOICES = ['unknown', ...DECLARED_KINDS] as const;

interface ToolChoicesProps {
  site: Site;
  /** The tools that were unknown when they ran in this conversation. */
  used: readonly Counted[];
  disabled: boolean;
}

function ToolChoice({ site, used, disabled, tool }: ToolChoicesProps & { tool: string }): VNode {
  const { shown, set, error } = useSetting<DeclaredKind | 'unknown'>(
    declaredKind(site.tools, tool) ?? 'unknown',
    (kind) => call(declareTool, { origin: site.origin, tool, kind: kind === 'unknown' ? null : kind }),
  );
  const count = used.find(({ name }) => name === tool)?.count;
  return (
    <li>
      <label class="beside">
        <span>
          <Captured text={tool} /> {count && <span class="muted">{t.count('tool_results', count)}</span>}
        </span>
        <select
          value={shown}
          disabled={disabled}
          onChange={({ currentTarget }) => set(CHOICES[currentTarget.selectedIndex] ?? 'unknown')}
        >
          {CHOICES.map((kind) => (
            <option key={kind} value={kind}>
              {t(`tool_kind_${kind}`)}
            </option>
          ))}
        </select>
      </label>
      <Failure error={error} />
    </li>
  );
}

/** Lets the person say what the tools are that Sluice does not know, and change what they have said. */
export function ToolChoices(props: ToolChoicesProps): VNode | null {
  const { site, used } = props;
  const unknown = used.filter(({ name }) => !declaredKind(site.tools, name)).length;
  const tools = [...new Set([...used.map(({ name }) => name), ...Object.keys(site.tools ?? {})])];
  // It stays open while the last one is declared.
  const [open] = useState(unknown > 0);
  if (tools.length === 0) return null;
  const summary = unknown > 0 ? t.count('tool_unknown', unknown) : t.count('tool_declared', tools.length);
  return (
    <Details summary={summary} open={open}>
      <p class="small muted">{t('tool_about')}</p>
      <ul class="plain-list stack small">
        {tools.map((tool) => (
          <ToolChoice key={tool} {...props} tool={tool} />
        ))}
      </ul>
    </Details>
  );
}
