import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { View } from '../../engine/evidence';
import { Captured, CapturedBlock, Marked } from '../shared/captured';
import { TextBox } from '../shared/text-box';
import { argumentParts, type EditPart, marksIn, type ValuePart } from './argument-parts';
import { type DiffLine, editLines, type MarkedText, patchLines } from './diff-lines';
import { Exact, LONG } from './exact';
import { t } from './t';

/** A value up to this length stands on one line with its name. */
const SHORT = 60;
const SIGNS = { removed: '-', added: '+', kept: ' ' };

interface PartProps<Part> {
  part: Part;
  views: readonly View[];
}

function marked({ text }: ValuePart, views: readonly View[]): MarkedText {
  return { text, marks: marksIn(text, views) };
}

/** A box shows a few lines, so its caption says how much there is: blank lines must not hide a command's end. */
function sizeOf(text: string): string[] {
  const lines = text.split('\n').length;
  return [
    ...(lines > 1 ? [t('item_lines', lines)] : []),
    ...(text.length > LONG ? [t('item_length', text.length)] : []),
  ];
}

function Figure(props: { name: string; notes: string[]; children: ComponentChildren }): VNode {
  return (
    <figure class="stack argument">
      <figcaption class="small muted">
        <Captured text={[props.name, ...props.notes].join(' · ')} />
      </figcaption>
      {props.children}
    </figure>
  );
}

export function Diff({ name, lines, signed }: { name: string; lines: DiffLine[]; signed: boolean }): VNode {
  const count = (change: DiffLine['change']): number => lines.filter((line) => line.change === change).length;
  return (
    <Figure name={name} notes={[t('item_diff_size', count('removed'), count('added'), count('kept'))]}>
      <TextBox label={name} look="diff">
        {() =>
          lines.map(({ change, text, marks }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and hold no state
            <span key={index} class={`diff-line diff-${change}`}>
              {signed && `${SIGNS[change]} `}
              <Marked text={text} marks={marks} />
            </span>
          ))
        }
      </TextBox>
    </Figure>
  );
}

function Value({ part, views }: PartProps<ValuePart>): VNode {
  const { name, leads } = part;
  const { text, marks } = marked(part, views);
  const patch = patchLines({ text, marks });
  if (patch) return <Diff name={name} lines={patch} signed={false} />;
  if (text === '' || (!leads && text.length <= SHORT && !text.includes('\n'))) {
    return (
      <p class="small argument-line">
        <span class="muted">
          <Captured text={name} />
        </span>{' '}
        {text === '' ? (
          <em class="muted">{t('item_empty')}</em>
        ) : (
          <code class="captured">
            <Marked text={text} marks={marks} />
          </code>
        )}
      </p>
    );
  }
  return (
    <Figure name={name} notes={sizeOf(text)}>
      <CapturedBlock text={text} marks={marks} label={name} />
    </Figure>
  );
}

function Edit({ part: { before, after }, views }: PartProps<EditPart>): VNode {
  const lines = editLines(marked(before, views), marked(after, views));
  if (lines) return <Diff name={`${before.name} → ${after.name}`} lines={lines} signed />;
  return (
    <>
      <Value part={before} views={views} />
      <Value part={after} views={views} />
    </>
  );
}

function Readable({ args, views }: { args: string; views: readonly View[] }): VNode {
  const parts = argumentParts(args);
  const label = t('item_arguments');
  if (!parts) return <Exact label={label} text={args} />;
  return (
    <div class="stack arguments">
      {parts.map((part) =>
        part.kind === 'edit' ? (
          <Edit key={part.before.name} part={part} views={views} />
        ) : (
          <Value key={part.name} part={part} views={views} />
        ),
      )}
      <details>
        <summary class="small muted">{label}</summary>
        <CapturedBlock text={args} label={label} />
      </details>
    </div>
  );
}

/** A call's arguments laid out for reading, with the JSON that would run one press away. */
export function CallArguments({ args, views }: { args: string; views: readonly View[] }): VNode {
  // Every change to the queue brings new copies of its items, and comparing long texts is slow.
  const viewsJson = JSON.stringify(views);
  return useMemo(() => <Readable args={args} views={JSON.parse(viewsJson)} />, [args, viewsJson]);
}
