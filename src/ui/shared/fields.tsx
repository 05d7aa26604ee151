import type { ComponentChildren, ComponentProps, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Failure } from './failure';
import './fields.css';
import type { Action } from './use-action';

interface FormProps<Result> {
  action: Action<Result>;
  onSubmit: () => Promise<Result>;
  children: ComponentChildren;
}

/** Its button stays enabled while it is busy, since a disabled one would lose the keyboard's focus. */
export function InlineForm<Result>({ action, onSubmit, children }: FormProps<Result>): VNode {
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
  label: ComponentChildren;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox({ label, onChange, ...rest }: CheckboxProps): VNode {
  return (
    <label class="tick">
      <input type="checkbox" {...rest} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
