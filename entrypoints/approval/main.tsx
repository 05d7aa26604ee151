import { Approval } from '../../src/ui/approval/approval';
import { t } from '../../src/ui/approval/t';
import { mount } from '../../src/ui/shared/mount';

mount(
  <Approval itemKey={new URLSearchParams(location.search).get('key') ?? undefined} />,
  t('approval_title'),
);
