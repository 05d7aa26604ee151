import { findUrls } from '../../../policy/document/find-urls';
import { messageOf } from '../../../policy/explain-issues';

addEventListener('message', ({ data }: MessageEvent<{ text: string; page?: string }>) => {
  try {
    postMessage({ renderings: findUrls(data.text, undefined, data.page) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
});
