import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from './badge';
import { Captured } from './captured';

interface NoticeProps {
  tone: Tone;
  title?: string;
  /** It may hold captured text. */
  text?: string;
  children?: ComponentChildren;
}

/** Screen readers announce a `bad` notice at once. */
export function Notice({ tone, title, text, children }: NoticeProps): VNode {
  return (
    <div class={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {title && <p class="notice-title">{title}</p>}
      {text && <Captured text={text} />}
      {children}
    </div>
  );
}
