import type { VNode } from 'preact';
import { MODES, type Mode, stricterMode } from '../../policy/verdict/mode';
import { sentences } from '../../protocol/sentences';
import { Segments } from '../shared/segments';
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
    <div class="row mode-picker">
      <Segments
        label={t('site_mode')}
        value={inForce}
        choices={MODES.map((each) => [each, modeName(each)])}
        locked={MODES.filter((each) => stricterMode(each, minimum) !== each)}
        onChange={onPick}
      />
      <p class="small muted grow">
        {sentences(modeSentence(inForce), minimum !== 'relaxed' && t('site_mode_minimum', modeName(minimum)))}
      </p>
    </div>
  );
}
