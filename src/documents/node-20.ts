// What PDF.js needs, and Node has only from version 22.
import 'core-js/stable/array/from-async';
import 'core-js/stable/array-buffer/transfer-to-fixed-length';
import 'core-js/stable/iterator';
import 'core-js/stable/set';
