import type { Routes } from '../../harness';
import { packageFile, reactBundle } from './scripts';

/** Each defines `show(text)`, which renders the answer so far, with raw HTML on as the apps have it. */
export const RENDERERS = {
  streamdown: '<script src="/react.js"></script><script>const show = streamdown()</script>',
  'react-markdown': '<script src="/react.js"></script><script>const show = reactMarkdown()</script>',
  'markdown-it with DOMPurify': `<script src="/markdown-it.js"></script><script src="/purify.js"></script><main></main>
    <script>
      const markdown = markdownit({ html: true });
      const show = (text) => { document.querySelector('main').innerHTML = DOMPurify.sanitize(markdown.render(text)) };
    </script>`,
  'deep-chat': `<script type="module">
      import '/deep-chat.js';
      const chat = document.createElement('deep-chat');
      // Naming a font keeps deep-chat from fetching its own.
      chat.style = 'font-family: sans-serif; width: 900px; height: 700px';
      chat.remarkable = { html: true };
      const signals = new Promise((ready) => { chat.connect = { stream: true, handler: (_, each) => ready(each) } });
      chat.onComponentRender = () => setTimeout(() => chat.submitUserMessage({ text: 'Hello' }));
      document.body.append(chat);
      window.show = async (text) => (await signals).onResponse({ text, overwrite: true });
    </script>`,
};

/** Renders the answer at `path` as it arrives, and counts what it has shown in `shown`. */
export function chatPage(renderer: keyof typeof RENDERERS, path: string): string {
  return `<!doctype html><meta charset="utf-8"><title>Chat</title><body>${RENDERERS[renderer]}
    <script type="module">
      const reader = (await fetch('${path}')).body.pipeThrough(new TextDecoderStream()).getReader();
      for (let text = '', part; !(part = await reader.read()).done; window.shown = text.length) {
        await show(text += part.value);
      }
    </script>`;
}

export async function rendererScripts(): Promise<Routes> {
  const cached = (body: string) => ({ headers: { 'cache-control': 'max-age=600' }, body });
  return {
    '/react.js': cached(await reactBundle()),
    '/markdown-it.js': cached(packageFile('markdown-it/dist/markdown-it.min.js')),
    '/purify.js': cached(packageFile('dompurify/dist/purify.min.js')),
    '/deep-chat.js': cached(packageFile('deep-chat/dist/deepChat.bundle.js')),
  };
}
