/** Made by scripts/build/rule-reader-plugin.ts. */
declare module 'virtual:sluice-rule-reader' {
  /** A hash of all that decides what a rule file means. */
  export const RULE_READER: string;
}
