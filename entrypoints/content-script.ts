import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { startContent } from '../src/content/start-content';

// Not in the manifest: the background registers it for protected sites only.
export default defineUnlistedScript({ globalName: false, main: startContent });
