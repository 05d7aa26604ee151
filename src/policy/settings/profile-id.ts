import { parseProfile } from './profile';

/** Undefined for a profile that cannot be read. */
export function profileIdOf(yaml: string): string | undefined {
  try {
    return parseProfile(yaml).id;
  } catch {
    return undefined;
  }
}
