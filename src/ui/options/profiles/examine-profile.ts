import { type Profile, parseProfile } from '../../../policy/settings/profile';
import { t } from '../t';
import { type Fault, faultOf } from '../use-engine';

const FILE = 'profile';

function isSelector(text: string): boolean {
  try {
    document.createDocumentFragment().querySelector(text);
    return true;
  } catch {
    return false;
  }
}

/** Only a page can tell whether a selector is one, so that part of the check is made here. */
export function examineProfile(yaml: string): { profile?: Profile; fault?: Fault } {
  try {
    const profile = parseProfile(yaml, FILE);
    const bad = [...profile.recognise.flat(), ...Object.values(profile.selectors)].find(
      (each) => !isSelector(each),
    );
    if (bad === undefined) return { profile };
    const line = Math.max(1, yaml.split('\n').findIndex((each) => each.includes(bad)) + 1);
    return { fault: { line, column: 1, cause: t('profiles_bad_selector', bad), severity: 'error' } };
  } catch (error) {
    return { fault: faultOf(error, FILE) };
  }
}
