import { createElement, startTransition } from 'react';
import { createRoot } from 'react-dom/client';
import Markdown from 'react-markdown';
import rehypeRaw from 'rehype-raw';
import { Streamdown } from 'streamdown';

const newRoot = () => createRoot(document.body.appendChild(document.createElement('div')));

/** Globals for the test pages. A renderer gives a function that shows the answer so far. */
Object.assign(window, {
  streamdown() {
    const root = newRoot();
    return (text: string) => root.render(createElement(Streamdown, null, text));
  },
  reactMarkdown() {
    const root = newRoot();
    return (text: string) => root.render(createElement(Markdown, { rehypePlugins: [rehypeRaw] }, text));
  },
  renderInTransition(src: string) {
    const root = newRoot();
    startTransition(() => root.render(createElement('img', { src })));
  },
});
