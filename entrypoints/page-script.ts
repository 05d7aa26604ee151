import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { startPage } from '../src/page/start-page';

// Not in the manifest: the background registers it for protected sites only.
export default defineUnlistedScript({ globalName: false, main: startPage });
