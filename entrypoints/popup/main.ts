import { openPopup } from '../../src/ui/popup/open-popup';

void openPopup();
