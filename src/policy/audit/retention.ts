import * as v from 'valibot';

export const RETENTION_LIMITS = {
  days: { min: 1, max: 3650 },
  records: { min: 100, max: 250_000 },
} as const;

function wholeNumber({ min, max }: { min: number; max: number }): v.GenericSchema<number> {
  const message = `Expected a whole number from ${min} to ${max}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

/** A record is pruned as soon as it is past either limit. */
export const RetentionSchema = v.strictObject({
  days: wholeNumber(RETENTION_LIMITS.days),
  records: wholeNumber(RETENTION_LIMITS.records),
});
export type Retention = v.InferOutput<typeof RetentionSchema>;

export const DEFAULT_RETENTION: Retention = { days: 90, records: 100_000 };
