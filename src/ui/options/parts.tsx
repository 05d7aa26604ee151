import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, type ButtonProps } from '../shared/button';
import { Captured } from '../shared/captured';
import { RemoveButton } from '../shared/remove-button';
import { t } from './t';

interface SectionProps {
  title: string;
  about?: string;
  children: ComponentChildren;
}

export function Section({ title, about, children }: SectionProps): VNode {
  const id = useId();
  return (
    <section class="card section" aria-labelledby={id}>
      <div class="stack" style="--gap: 4px">
        <h2 id={id}>{title}</h2>
        {about && <p class="muted prose">{about}</p>}
      </div>
      {children}
    </section>
  );
}

type ConfirmProps = Omit<ButtonProps, 'onClick'> & {
  question: string;
  /** The words for going on and for going back, in place of the button's own and "Cancel". */
  answers?: [yes: string, no: string];
  onConfirm: () => void;
};

/** A button that asks in place before it acts. */
export function ConfirmButton({ question, answers, onConfirm, ...button }: ConfirmProps): VNode {
  const [asking, setAsking] = useState<boolean>();
  const group = useRef<HTMLSpanElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    if (asking !== undefined) group.current?.querySelector<HTMLElement>('button:last-child')?.focus();
  }, [asking]);
  const confirm = (): void => {
    setAsking(false);
    onConfirm();
  };
  return (
    <span class="row" ref={group}>
      {asking ? (
        <>
          <span id={id}>{question}</span>
          <Button {...button} look="danger" aria-describedby={id} onClick={confirm}>
            {answers?.[0] ?? button.children}
          </Button>
          <Button small={button.small} aria-describedby={id} onClick={() => setAsking(false)}>
            {answers?.[1] ?? t('button_cancel')}
          </Button>
        </>
      ) : (
        <Button {...button} onClick={() => setAsking(true)} />
      )}
    </span>
  );
}

interface FileButtonProps {
  accept: string;
  onFile: (file: File) => void;
  children: ComponentChildren;
}

export function FileButton({ accept, onFile, children }: FileButtonProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()}>{children}</Button>
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) onFile(file);
          // So that choosing the same file again, once mended, is a change.
          currentTarget.value = '';
        }}
      />
    </>
  );
}

/** `<details>` whose content exists only while it is open. */
export function Disclosure({ summary, children }: Record<'summary' | 'children', ComponentChildren>): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}

interface ChipProps {
  text: string;
  /** Names the button. Without `onRemove` the item is shown as managed. */
  removeLabel: string;
  onRemove?: () => void;
}

export function Chip({ text, removeLabel, onRemove }: ChipProps): VNode {
  return (
    <li class="chip">
      <Captured text={text} />
      {onRemove ? (
        <RemoveButton look="quiet" small aria-label={removeLabel} onPress={onRemove}>
          {t('button_remove')}
        </RemoveButton>
      ) : (
        <span class="small muted chip-note">{t('options_managed')}</span>
      )}
    </li>
  );
}

export type Fact = readonly [name: string, value: ComponentChildren];

/** Lists the facts that have a value. */
export function Facts({ facts, small }: { facts: readonly Fact[]; small?: boolean }): VNode {
  return (
    <dl class={small ? 'facts small' : 'facts'}>
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{typeof value === 'string' ? <Captured text={value} /> : value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
