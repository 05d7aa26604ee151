import { serveReadings } from '../../src/documents/serve-readings';

serveReadings();
