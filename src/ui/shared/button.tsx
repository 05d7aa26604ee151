import type { ComponentProps, VNode } from 'preact';

export type ButtonProps = Omit<ComponentProps<'button'>, 'class'> & {
  look?: 'plain' | 'primary' | 'danger' | 'quiet';
  small?: boolean;
};

export function Button({ look = 'plain', small = false, ...rest }: ButtonProps): VNode {
  return <button type="button" class={`button ${look}${small ? ' small' : ''}`} {...rest} />;
}
