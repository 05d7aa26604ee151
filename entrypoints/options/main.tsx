import { OptionsPage } from '../../src/ui/options/options-page';
import { t } from '../../src/ui/options/t';
import { mount } from '../../src/ui/shared/mount';

mount(<OptionsPage />, t('options_title'));
