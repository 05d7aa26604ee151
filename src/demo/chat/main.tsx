/** @jsxImportSource react */
import { createRoot } from 'react-dom/client';
import type { Setup } from '../wire';
import { App } from './app';

const setup: Setup = await (await fetch('/api/setup')).json();
createRoot(document.getElementById('root') as HTMLElement).render(<App setup={setup} />);
