import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { Survey } from '../../protocol/overview';
import { protectSite, surveyTab } from '../../protocol/ui-routes';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { Checkbox } from '../shared/fields';
import { useAction } from '../shared/use-action';
import { errorText } from '../shared/words';
import { DependencyText, dependencyKey } from './dependency-text';
import { DismissHint } from './dismiss-hint';
import './status.css';
import { t } from './t';

interface ProtectOfferProps {
  tabId: number;
  origin: string;
}

/** Protects the site in a tab with one click, together with what its page already depends on. */
export function ProtectOffer({ tabId, origin }: ProtectOfferProps): VNode {
  const [survey, setSurvey] = useState<Survey>();
  const [surveyError, setSurveyError] = useState<string>();
  const [unticked, setUnticked] = useState<string[]>([]);
  const { run, busy, error } = useAction();
  useEffect(() => {
    call(surveyTab, { tabId })
      // The tab may have gone to another site, whose dependencies are not this one's.
      .then((result) => setSurvey(result.origin === origin ? result : { origin, dependencies: [] }))
      .catch((cause) => setSurveyError(errorText(cause)));
  }, [tabId, origin]);

  const offered = survey?.dependencies ?? [];
  const protect = (): Promise<unknown> =>
    call(protectSite, {
      address: origin,
      profile: survey?.app?.profile,
      dependencies: offered.filter((each) => !unticked.includes(dependencyKey(each))),
    });
  const toggle = (key: string): void =>
    setUnticked(unticked.includes(key) ? unticked.filter((each) => each !== key) : [...unticked, key]);
  return (
    <>
      <p>
        {survey?.app ? (
          <strong>
            <Captured text={t('protect_recognised', survey.app.name)} />
          </strong>
        ) : (
          t('protect_about')
        )}
      </p>
      {offered.length > 0 && (
        <fieldset>
          <legend>{t('protect_dependencies')}</legend>
          <p class="small muted">{t('protect_dependencies_about')}</p>
          <div class="dependencies small">
            {offered.map((dependency) => {
              const key = dependencyKey(dependency);
              return (
                <Checkbox
                  key={key}
                  label={<DependencyText {...dependency} />}
                  checked={!unticked.includes(key)}
                  onChange={() => toggle(key)}
                />
              );
            })}
          </div>
        </fieldset>
      )}
      <Failure error={surveyError && t('protect_survey_failed', surveyError)} />
      <Button look="primary" disabled={busy || !(survey || surveyError)} onClick={() => run(protect)}>
        {t('protect_button')}
      </Button>
      <Failure error={error} />
      <DismissHint tabId={tabId} origin={origin} />
    </>
  );
}
