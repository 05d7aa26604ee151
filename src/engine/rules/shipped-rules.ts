import type { ParsedFile } from './parse-rule-file';

/** scripts/build/rules-plugin.ts checks these files and turns them into data. */
export const SHIPPED_FILES: readonly ParsedFile[] = Object.values(
  import.meta.glob<ParsedFile>('../../../rules/*.yaml', {
    eager: true,
    query: '?rule-file',
    import: 'default',
  }),
);
