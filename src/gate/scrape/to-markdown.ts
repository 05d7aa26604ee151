import { htmlToMarkdown, type TransformPlugin } from '@mdream/js';
import { decodeBuffer } from 'encoding-sniffer';
import { parseUrl } from '../../policy/address';
import type { Page } from './fetch-page';

const IGNORED = ['title', 'script', 'style', 'noscript', 'template', 'svg', 'iframe', 'nav'];

export function toMarkdown({ url, type, body }: Page): string {
  const transportLayerEncodingLabel = /charset=["']?([\w-]+)/i.exec(type)?.[1];
  const text = decodeBuffer(body, { transportLayerEncodingLabel, defaultEncoding: 'utf-8' });
  if (!/html/i.test(type)) return text;
  return htmlToMarkdown(text, { plugins: { filter: { exclude: IGNORED } }, hooks: [plainReferences(url)] });
}

/** Makes links absolute, and keeps only those to the web. */
function plainReferences(base: string): TransformPlugin {
  return {
    processAttributes({ name, attributes }) {
      if (name !== 'a') return;
      const written = attributes.href ?? '#';
      const target = written.startsWith('#') ? undefined : parseUrl(written, base);
      delete attributes.title;
      if (!target || !/^https?:$/.test(target.protocol)) delete attributes.href;
      else attributes.href = target.href.replaceAll('(', '%28').replaceAll(')', '%29');
    },
    // An image in the answer is one more request, and the model cannot see it anyway.
    onNodeEnter: ({ name, attributes }) =>
      name === 'img' ? (attributes.alt ?? '').replace(/[\\[\]<]/g, '\\$&') || ' ' : undefined,
  };
}
