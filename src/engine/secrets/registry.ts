import type { Registry } from '../detector-api';

export const SECRET_REGISTRY: Registry = {};
