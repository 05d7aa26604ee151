// Loaded into the gate, which fetches pages for Khoj. Every name stands for loopback.
import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';

dns.lookup = async () => [{ address: '127.0.0.1', family: 4 }];
syncBuiltinESMExports();
