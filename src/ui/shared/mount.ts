import { render, type VNode } from 'preact';
import './base.css';
import { t } from './i18n';

/** Shows one of the extension's pages. */
export function mount(page: VNode, title: string): void {
  document.documentElement.lang = t('language');
  document.title = title;
  render(page, document.body);
}
