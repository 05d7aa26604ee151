/** The origin of what the person wrote. It is not a name, since a file can have any name. */
export const USER_ORIGIN = null;

/** Where a private text comes from: the person, or a name that completes "text from …". */
export type Origin = typeof USER_ORIGIN | string;

export function originName(origin: Origin): string {
  return origin ?? 'your message';
}
