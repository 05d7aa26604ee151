/** The largest body that a page hands over to be judged. A larger one is refused unread. */
export const MAX_BODY_BYTES = 4 * 1024 * 1024;
