import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button';
import { Captured } from './captured';
import { t } from './i18n';
import { Notice } from './notice';

interface SecondStepProps {
  question: string;
  warning: string;
  onCancel(): void;
  /** The button that confirms. */
  children: ComponentChildren;
}

/** Asks again before something is allowed against the evidence. */
export function SecondStep({ question, warning, onCancel, children }: SecondStepProps): VNode {
  const step = useRef<HTMLDivElement>(null);
  const cancelButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    // A second press of Enter must not be the second step.
    cancelButton.current?.focus({ preventScroll: true });
    step.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    <div ref={step} style="scroll-margin: 8px">
      <Notice tone="bad">
        <p class="notice-title">
          <Captured text={question} />
        </p>
        <p>{warning}</p>
        <div class="row">
          <Button ref={cancelButton} onClick={onCancel}>
            {t('button_cancel')}
          </Button>
          {children}
        </div>
      </Notice>
    </div>
  );
}
