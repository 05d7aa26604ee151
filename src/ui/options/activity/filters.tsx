import type { VNode } from 'preact';
import { CHANNELS } from '../../../engine/request';
import { DECIDERS } from '../../../policy/audit/activity-entry';
import { type ActivityFilter, OUTCOMES } from '../../../policy/audit/activity-query';
import { type Choice, SelectField, TextField } from '../../shared/fields';
import { capitalised, channelName } from '../../shared/words';
import { t } from '../t';

const PERIOD_HOURS = ['1', '24', '168', '720'] as const;

interface FiltersProps {
  filter: ActivityFilter;
  sites: readonly string[];
  onChange: (filter: ActivityFilter) => void;
}

interface OneOfProps<Value> {
  label: string;
  value: Value | undefined;
  choices: Choice<Value>[];
  onChange: (value: Value | undefined) => void;
}

function OneOf<Value extends string>({ label, value, choices, onChange }: OneOfProps<Value>): VNode {
  return (
    <SelectField<Value | ''>
      label={label}
      value={value ?? ''}
      choices={[['', t('activity_any')], ...choices]}
      onChange={(chosen) => onChange(chosen || undefined)}
    />
  );
}

export function Filters({ filter, sites, onChange }: FiltersProps): VNode {
  return (
    <search class="fields filters">
      <TextField
        label={t('activity_search')}
        placeholder={t('activity_search_hint')}
        value={filter.search ?? ''}
        onInput={(search) => onChange({ ...filter, search })}
      />
      <OneOf
        label={t('activity_outcome')}
        value={filter.outcome}
        choices={OUTCOMES.map((outcome) => [outcome, t(`activity_outcome_${outcome}`)])}
        onChange={(outcome) => onChange({ ...filter, outcome })}
      />
      <OneOf
        label={t('activity_site')}
        value={filter.site}
        choices={sites.map((site) => [site, site])}
        onChange={(site) => onChange({ ...filter, site })}
      />
      <OneOf
        label={t('activity_channel')}
        value={filter.channel}
        choices={CHANNELS.map((channel) => [channel, capitalised(channelName(channel))])}
        onChange={(channel) => onChange({ ...filter, channel })}
      />
      <OneOf
        label={t('activity_decider')}
        value={filter.decidedBy}
        choices={DECIDERS.map((decider) => [decider, t(`activity_by_${decider}`)])}
        onChange={(decidedBy) => onChange({ ...filter, decidedBy })}
      />
      <OneOf<string>
        label={t('activity_period')}
        value={filter.hours?.toString()}
        choices={PERIOD_HOURS.map((hours) => [hours, t(`activity_period_${hours}`)])}
        onChange={(hours) => onChange({ ...filter, hours: Number(hours) || undefined })}
      />
    </search>
  );
}
