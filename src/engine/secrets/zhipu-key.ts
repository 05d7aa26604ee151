import type { TextDetector } from '../detector-api';
import { detectorOf } from './personal-data';

const KEY_LENGTH = 49;
const find = detectorOf(
  /(?<![A-Za-z\d])[\da-f]{32}\.[A-Za-z\d]{16}(?![A-Za-z\d]|\.\w)/g,
  (key) => /[A-Z]/.test(key) && /[g-z]/.test(key),
);

/** It has no prefix that a keyword could wait for, so short texts are passed over here. */
export const findZhipuKeys: TextDetector = (text, options, where) =>
  text.length < KEY_LENGTH ? [] : find(text, options, where);
