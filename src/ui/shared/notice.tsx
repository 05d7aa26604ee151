import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from './badge';

interface NoticeProps {
  tone: Tone;
  title?: string;
  children?: ComponentChildren;
}

/** Screen readers announce a `bad` notice at once. */
export function Notice({ tone, title, children }: NoticeProps): VNode {
  return (
    <div class={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {title && <p class="notice-title">{title}</p>}
      {children}
    </div>
  );
}
