import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import * as v from 'valibot';
import { parseSiteAddress } from '../../../policy/address';
import {
  DEPENDENCY_TYPES,
  type Dependency,
  DependencySchema,
  type DependencyType,
  dependencyAddress,
  type Site,
} from '../../../policy/settings/site';
import { setDependency } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Captured } from '../../shared/captured';
import { InlineForm, SelectField, TextField } from '../../shared/fields';
import { RemoveButton } from '../../shared/remove-button';
import { capitalised, channelPlural } from '../../shared/words';
import { useOptions } from '../options-context';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

function parseDependency(typed: string, type: DependencyType): Dependency {
  const address = typed.trim().replace(/^ws(s?):/i, 'http$1:');
  const path = address.replace(/^(https?:\/\/)?[^/?#]*/i, '') || '/';
  const dependency = { origin: address && parseSiteAddress(address), path, type };
  if (!v.is(DependencySchema, dependency)) throw new Error(t('sites_dependency_fault'));
  return dependency;
}

interface DependenciesProps {
  site: Site;
  fromProfile: readonly Dependency[];
  locked: boolean;
}

export function Dependencies({ site, fromProfile, locked }: DependenciesProps): VNode {
  const { send } = useOptions();
  const [address, setAddress] = useState('');
  const [type, setType] = useState<DependencyType>('script');
  const action = useAttempt(address, type);
  const id = useId();
  const set = (dependency: Dependency, on: boolean): Promise<void> =>
    send(setDependency, { origin: site.origin, dependency, on });
  const add = async (): Promise<void> => {
    await set(parseDependency(address, type), true);
    setAddress('');
  };
  return (
    <div class="stack">
      <h4>{t('sites_dependencies')}</h4>
      <p class="muted">{t('sites_dependencies_about')}</p>
      <ul class="plain-list lines">
        {[...site.dependencies, ...fromProfile].map((dependency, index) => {
          const own = index < site.dependencies.length;
          return (
            <li key={JSON.stringify([dependency, own])}>
              <code id={`${id}-${index}`} class="grow">
                <Captured text={dependencyAddress(dependency)} />
              </code>
              <span>{capitalised(channelPlural(dependency.type))}</span>
              {own && !locked ? (
                <RemoveButton
                  small
                  look="quiet"
                  aria-describedby={`${id}-${index}`}
                  onPress={() => action.run(() => set(dependency, false))}
                >
                  {t('button_remove')}
                </RemoveButton>
              ) : (
                <span class="muted">{t(own ? 'options_managed' : 'sites_dependency_from_profile')}</span>
              )}
            </li>
          );
        })}
      </ul>
      {!locked && (
        <InlineForm action={action} onSubmit={add}>
          <TextField
            label={t('sites_dependency_address')}
            placeholder="https://cdn.example.com/app/"
            value={address}
            onInput={setAddress}
          />
          <SelectField
            label={t('sites_dependency_type')}
            value={type}
            choices={DEPENDENCY_TYPES.map((each) => [each, capitalised(channelPlural(each))])}
            onChange={setType}
          />
          <Button type="submit">{t('sites_dependency_add')}</Button>
        </InlineForm>
      )}
    </div>
  );
}
