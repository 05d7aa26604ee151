import type { VNode } from 'preact';
import { MODES, type Mode, stricterMode } from '../../policy/mode';
import { modeName, modeSentence } from '../shared/words';
import { t } from './t';

interface ModePickerProps {
  mode: Mode;
  minimum?: Mode;
  onPick(mode: Mode): void;
}

export function ModePicker({ mode, minimum = 'relaxed', onPick }: ModePickerProps): VNode {
  const inForce = stricterMode(mode, minimum);
  return (
    <fieldset class="stack" style="--gap: 4px">
      <legend class="visually-hidden">{t('site_mode')}</legend>
      <div class="segments">
        {MODES.map((each) => (
          <label key={each}>
            <input
              type="radio"
              name="mode"
              checked={each === inForce}
              disabled={stricterMode(each, minimum) !== each}
              onChange={() => onPick(each)}
            />
            {modeName(each)}
          </label>
        ))}
      </div>
      <p class="small muted">
        {modeSentence(inForce)} {minimum !== 'relaxed' && t('site_mode_minimum', modeName(minimum))}
      </p>
    </fieldset>
  );
}
