import type { ComponentType, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import { getOptions } from '../../protocol/options-routes';
import { Badge } from '../shared/badge';
import { Logo } from '../shared/logo';
import { useOverview } from '../shared/use-overview';
import { errorText } from '../shared/words';
import { ModeNotice } from '../status/mode-notice';
import { Problems } from '../status/problems';
import { SwitchNotice } from '../status/switch-notice';
import './options.css';
import { Failure } from '../shared/failure';
import { useLive } from '../shared/use-live';
import { type Drafts, type Options, OptionsContext } from './options-context';
import { t } from './t';
import { useHash } from './use-hash';
import { VIEW_NAMES, VIEWS, type ViewName } from './views';

export function OptionsPage(): VNode {
  const [asked] = useHash();
  const current = VIEW_NAMES.find((name) => name === asked) ?? 'sites';
  const { value: state, error, refresh } = useLive(getOptions, {});
  const [drafts, setDrafts] = useState<Drafts>({});
  const unsaved: Partial<Record<ViewName, boolean>> = {
    rules: drafts.rules !== undefined && drafts.rules.text !== state?.stored.rules,
    profiles: drafts.profile !== undefined && drafts.profile.text !== drafts.profile.opened,
  };
  useLeaveWarning(Object.values(unsaved).includes(true));

  const heading = useRef<HTMLHeadingElement>(null);
  const opened = useRef(current);
  useEffect(() => {
    if (opened.current !== current) heading.current?.focus();
    opened.current = current;
  }, [current]);

  const options: Options | undefined = state && {
    ...state,
    send: (route, payload) => call(route, payload).finally(refresh),
    drafts,
    setDrafts: (change) =>
      setDrafts((last) => ({ ...last, ...(typeof change === 'function' ? change(last) : change) })),
  };
  return (
    <div class="options">
      <header class="side">
        <p class="row brand">
          <Logo size={24} />
          {t('extension_name')}
        </p>
        <nav aria-label={t('options_navigation')}>
          {VIEW_NAMES.map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === current ? 'page' : undefined}>
              {t(`options_view_${name}`)} {unsaved[name] && <Badge tone="warn">{t('options_unsaved')}</Badge>}
            </a>
          ))}
        </nav>
        {state?.policy.active && (
          <p class="small muted">
            {t('options_managed_note')} <a href="#settings">{t('options_managed_link')}</a>
          </p>
        )}
      </header>
      <main class={`view-${current}`}>
        <h1 ref={heading} tabIndex={-1}>
          {t(`options_view_${current}`)}
        </h1>
        <Standing error={error} />
        {options && (
          <OptionsContext.Provider value={options}>
            <View key={current} name={current} />
          </OptionsContext.Provider>
        )}
      </main>
    </div>
  );
}

function useLeaveWarning(unsaved: boolean): void {
  useLayoutEffect(() => {
    if (!unsaved) return undefined;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [unsaved]);
}

function View({ name }: { name: ViewName }): VNode {
  const [{ Loaded, error }, setState] = useState<{ Loaded?: ComponentType; error?: string }>({});
  useLayoutEffect(() => {
    VIEWS[name]().then(
      (component) => setState({ Loaded: component }),
      (cause) => setState({ error: errorText(cause) }),
    );
  }, [name]);
  return Loaded ? <Loaded /> : <Failure error={error} />;
}

/** Whatever makes the settings below untrue for now, or has changed them unasked. */
function Standing({ error }: { error?: string }): VNode {
  const { overview } = useOverview();
  return (
    <>
      <Problems overview={overview} error={error} />
      {overview && <ModeNotice overview={overview} />}
      {overview && <SwitchNotice overview={overview} />}
    </>
  );
}
