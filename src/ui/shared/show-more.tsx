import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './button';
import { t } from './i18n';

export function ShowMore({ count, onClick }: { count: number; onClick(): void }): VNode {
  return (
    <Button look="quiet" small onClick={onClick}>
      {t.count('show_more', count)}
    </Button>
  );
}

/** The `first` items of a list and, while there are more, a button that adds a `page` of them. */
export function useShowMore<Item>(
  items: readonly Item[],
  first: number,
  page: number,
): [Item[], VNode | false] {
  const [added, setAdded] = useState(0);
  const shown = items.slice(0, first + added);
  const count = Math.min(items.length - shown.length, page);
  return [shown, count > 0 && <ShowMore count={count} onClick={() => setAdded(added + page)} />];
}
