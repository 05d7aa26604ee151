declare module 'virtual:sluice-profiles' {
  /** The files in rules/profiles, checked and turned into data by scripts/build/profiles-plugin.ts. */
  export const shippedProfiles: unknown[];
}
