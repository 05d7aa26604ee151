import { mount } from '../../src/ui/shared/mount';
import { t } from '../../src/ui/welcome/t';
import { Welcome } from '../../src/ui/welcome/welcome';

mount(<Welcome />, t('welcome_title'));
