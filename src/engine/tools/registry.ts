import type { Registry } from '../detector-api';

export const TOOL_REGISTRY: Registry = {};
