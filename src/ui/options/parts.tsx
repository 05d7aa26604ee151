import type { ComponentChildren, ComponentProps, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, type ButtonProps } from '../shared/button';
import { Captured } from '../shared/captured';
import { Notice } from '../shared/notice';
import { RemoveButton } from '../shared/remove-button';
import type { Action } from '../shared/use-action';
import { t } from './t';

export function Failure({ error }: { error?: string }): VNode | null {
  return error ? (
    <Notice tone="bad">
      <Captured text={error} />
    </Notice>
  ) : null;
}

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

interface FormProps {
  action: Action;
  onSubmit: () => Promise<unknown>;
  children: ComponentChildren;
}

/** Its button stays enabled while it is busy, since a disabled one would lose the keyboard's focus. */
export function InlineForm({ action, onSubmit, children }: FormProps): VNode {
  return (
    <form
      class="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.busy) void action.run(onSubmit);
      }}
    >
      <div class="fields">{children}</div>
      <Failure error={action.error} />
    </form>
  );
}

type TextFieldProps = Pick<ComponentProps<'input'>, 'placeholder' | 'inputMode' | 'size'> & {
  label: string;
  value: string;
  onInput: (value: string) => void;
};

/** No spell check and no form history: both can carry what is typed here elsewhere. */
export const PRIVATE_INPUT = { spellcheck: false, autocomplete: 'off', autocapitalize: 'off' } as const;

export function TextField({ label, onInput, ...rest }: TextFieldProps): VNode {
  return (
    <label class={rest.size ? 'field' : 'field grow'}>
      <span>{label}</span>
      <input
        type="text"
        {...PRIVATE_INPUT}
        {...rest}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export type Choice<Value> = readonly [value: Value, name: string];

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  choices: readonly Choice<Value>[];
  onChange: (value: Value) => void;
  disabled?: boolean;
}

export function SelectField<Value extends string>(props: ChoiceProps<Value>): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <select
        id={id}
        value={props.value}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.value as Value)}
      >
        {props.choices.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox({ label, onChange, ...rest }: CheckboxProps): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" {...rest} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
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
            {answers?.[1] ?? t('options_cancel')}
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
export function Disclosure({
  summary,
  children,
}: {
  summary: ComponentChildren;
  children: ComponentChildren;
}): VNode {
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
          {t('options_remove')}
        </RemoveButton>
      ) : (
        <span class="small muted chip-note">{t('options_managed')}</span>
      )}
    </li>
  );
}
