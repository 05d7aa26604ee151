import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from './button';
import { t } from './i18n';
import './text-box.css';

interface TextBoxProps {
  /** Names the box for screen readers. */
  label: string;
  look?: 'diff' | 'unbroken';
  /** The content leaves something out until the box is open. */
  shortened?: boolean;
  children(open: boolean): ComponentChildren;
}

/** Padding in front of the evidence must not push it out of sight. */
function showFirstMark(box: HTMLElement): void {
  const top = box.querySelector('mark')?.offsetTop ?? 0;
  box.scrollTop = top > box.clientHeight * 0.75 ? top - box.clientHeight / 3 : 0;
}

/**
 * Shows a few lines of a text, and all of it on request. It has no scroll bar of its own, which would catch the
 * wheel on the way to the answer buttons.
 */
export function TextBox({ label, look, shortened = false, children }: TextBoxProps): VNode {
  const [open, setOpen] = useState(false);
  const [overflows, setOverflows] = useState(false);
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || open) return undefined;
    const measure = (): void => {
      setOverflows(element.scrollHeight > element.clientHeight);
      showFirstMark(element);
    };
    measure();
    // A box inside closed details has no size yet.
    const sizes = new ResizeObserver(measure);
    sizes.observe(element);
    return () => sizes.disconnect();
  });
  const toggle = (): void => {
    setOpen(!open);
    if (open) requestAnimationFrame(() => box.current?.scrollIntoView({ block: 'nearest' }));
  };
  return (
    <div class={open ? 'text-box open' : 'text-box'}>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls */}
      <pre ref={box} class={`captured captured-block ${look ?? ''}`} role="group" aria-label={label}>
        {children(open)}
      </pre>
      {(open || overflows || shortened) && (
        <div class="text-box-foot small">
          <Button look="quiet" small aria-expanded={open} onClick={toggle}>
            {t(open ? 'captured_less' : 'captured_all')}
          </Button>
        </div>
      )}
    </div>
  );
}
