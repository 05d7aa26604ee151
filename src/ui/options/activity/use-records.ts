import { useEffect, useState } from 'preact/hooks';
import type { ActivityRecord } from '../../../policy/audit/activity-entry';
import { call } from '../../../protocol/call';
import { getRecords } from '../../../protocol/options-routes';

const MAX_CACHED = 3_000;
const RETRY_MS = 1000;

/** A record never changes, so what has been read stays true. `null` marks one that has been pruned. */
const cache = new Map<number, ActivityRecord | null>();

/** Reads the records that are not at hand. One read is under way at a time, so a dragged scrollbar queues none. */
export function useRecords(seqs: readonly number[]): ReadonlyMap<number, ActivityRecord | null> {
  const [reading, setReading] = useState(false);
  useEffect(() => {
    const missing = seqs.filter((seq) => !cache.has(seq));
    if (reading || missing.length === 0) return;
    setReading(true);
    call(getRecords, { seqs: missing }).then(
      (records) => {
        if (cache.size > MAX_CACHED)
          for (const seq of cache.keys()) if (!seqs.includes(seq)) cache.delete(seq);
        for (const seq of missing) cache.set(seq, null);
        for (const record of records) cache.set(record.seq, record);
        setReading(false);
      },
      () => setTimeout(() => setReading(false), RETRY_MS),
    );
  }, [reading, seqs]);
  return cache;
}
