import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { View } from '../../engine/evidence';
import { Captured, CapturedBlock, Marked } from '../shared/captured';
import { Details } from '../shared/details';
import { TextBox } from '../shared/text-box';
import { argumentParts, type EditPart, marksIn, type ValuePart } from './argument-parts';
import { type DiffLine, editLines, type MarkedText, patchLines } from './diff-lines';
import { Exact, Figure } from './figure';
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

export function Diff({ name, lines, signed }: { name: string; lines: DiffLine[]; signed: boolean }): VNode {
  const count = (change: DiffLine['change']): number => lines.filter((line) => line.change === change).length;
  return (
    <Figure caption={`${name} · ${t('item_diff_size', count('removed'), count('added'), count('kept'))}`}>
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
  return <Exact label={name} text={text} marks={marks} />;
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
      <Details summary={label}>
        <CapturedBlock text={args} label={label} />
      </Details>
    </div>
  );
}

/** A call's arguments laid out for reading, with the JSON that would run one press away. */
export function CallArguments({ args, views }: { args: string; views: readonly View[] }): VNode {
  // Every change to the queue brings new copies of its items, and comparing long texts is slow.
  const viewsJson = JSON.stringify(views);
  return useMemo(() => <Readable args={args} views={JSON.parse(viewsJson)} />, [args, viewsJson]);
}
