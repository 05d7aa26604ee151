import { ACCENTS, button, part, shadowHost } from '../shadow-ui';
import { getMessage, type Wording } from '../wording';
import { FORMS, type Form, fits, MIN_SIDE_PX, type Room } from './room';

const SVG = 'http://www.w3.org/2000/svg';
const GLYPHS = { waiting: 'M6 4.5v7M10 4.5v7', blocked: 'M5 5l6 6M11 5l-6 6', neutral: 'M4.5 8h7' };

// Colours mixed from the text's own suit any theme.
const tint = (percent: number): string => `color-mix(in srgb,currentColor ${percent}%,transparent)`;
const HOST = `box-sizing:border-box;grid-template:minmax(0,1fr)/minmax(0,1fr);place-items:center;overflow:hidden;
  min-width:${MIN_SIDE_PX}px;min-height:${MIN_SIDE_PX}px;cursor:default;white-space:normal;text-align:left;vertical-align:middle`;
const FRAME = `border:1px solid ${tint(22)};background:${tint(5)}`;
const ROW = 'display:flex;align-items:center;box-sizing:border-box;min-width:0;max-width:100%';
const PLAIN_BUTTON = 'flex:none;background:none;color:inherit;font:inherit;font-weight:600;cursor:pointer';
/** Still there for a screen reader. */
const UNSEEN =
  'position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%);white-space:nowrap';

type Styles = Record<
  'host' | 'free' | 'content' | 'text' | 'title' | 'detail' | 'button' | 'label' | 'glyph',
  string
>;

/** `free` is the host's size where the page has set none. */
const STYLES: Record<Form, Styles> = {
  card: {
    host: `${FRAME};border-left-width:4px`,
    free: 'width:fit-content;max-width:min(100%,520px);margin-block:4px;border-radius:8px',
    content: `${ROW};gap:12px;padding:10px 12px;font:13px/1.4 system-ui,sans-serif`,
    text: 'display:flex;flex-direction:column;min-width:0;overflow-wrap:anywhere',
    title: 'font-weight:600;unicode-bidi:plaintext',
    detail: 'opacity:.8',
    button: `${PLAIN_BUTTON};padding:5px 12px;border:1px solid ${tint(45)};border-radius:6px`,
    label: '',
    glyph: 'display:none',
  },
  chip: {
    host: `${FRAME};border-left-width:4px`,
    free: 'width:fit-content;max-width:100%;border-radius:6px',
    content: `${ROW};position:relative;gap:6px;padding:1px 6px;font:12px/1.5 system-ui,sans-serif`,
    // As a grid, so that a long host name does not widen a table's column.
    text: 'display:grid;grid-template-columns:minmax(0,auto);min-width:0',
    title: 'overflow:hidden;text-overflow:ellipsis;white-space:nowrap;unicode-bidi:plaintext',
    detail: UNSEEN,
    button: `${PLAIN_BUTTON};padding:0;border:0;text-decoration:underline`,
    label: '',
    glyph: 'display:none',
  },
  icon: {
    host: `flex:none;background:${tint(8)}`,
    free: 'width:20px;height:20px;margin:2px;border-radius:50%',
    content: 'display:flex;position:relative;place-self:stretch;min-width:0',
    text: UNSEEN,
    title: '',
    detail: '',
    button: `${PLAIN_BUTTON};display:flex;align-items:center;justify-content:center;flex:1;min-width:0;padding:0;
      border:0;outline-offset:-2px`,
    label: UNSEEN,
    glyph: 'display:block;width:100%;max-width:24px;max-height:100%;border-radius:50%',
  },
};

/** Stands in for a stopped element, in the room that the element had. It approves nothing. */
export class Placeholder {
  readonly host: HTMLElement;
  form: Form;
  private wording?: Wording;
  private readonly path = document.createElementNS(SVG, 'path');
  private readonly parts: Record<Exclude<keyof Styles, 'host' | 'free'>, HTMLElement | SVGElement>;

  constructor(
    readonly room: Room,
    onPress: () => void,
  ) {
    const [title, detail, label] = [part('span', ''), part('span', ''), part('span', '')];
    const glyph = document.createElementNS(SVG, 'svg');
    glyph.setAttribute('viewBox', '0 0 16 16');
    glyph.ariaHidden = 'true';
    glyph.append(this.path);
    this.path.style.cssText = 'stroke:#fff;stroke-width:2;stroke-linecap:round';
    const action = button('', label, onPress);
    action.append(glyph);
    const text = part('span', '', title, ' ', detail);
    const content = part('span', '', text, action);
    content.role = 'group';
    this.parts = { content, text, title, detail, button: action, label, glyph };
    this.host = shadowHost('span', content);
    this.form = room.form;
  }

  show(wording: Wording, form: Form): void {
    if (form === this.form && JSON.stringify(wording) === JSON.stringify(this.wording)) return;
    this.wording = wording;
    this.form = form;
    const { host, parts, room } = this;
    const styles = STYLES[form];
    for (const [name, element] of Object.entries(parts)) element.style.cssText = styles[name as keyof Styles];
    const display = room.block && (room.sized || form === 'card') ? 'grid' : 'inline-grid';
    host.style.cssText = [
      HOST,
      `display:${display}`,
      styles.host,
      room.css,
      room.sized ? '' : styles.free,
    ].join(';');
    host.style.borderLeftColor = parts.glyph.style.background = ACCENTS[wording.tone];
    this.path.setAttribute('d', GLYPHS[wording.tone]);
    parts.title.textContent = parts.content.ariaLabel = wording.title;
    parts.detail.textContent = wording.detail;
    parts.label.textContent = wording.action;
    parts.content.setAttribute(
      'title',
      form === 'card' ? '' : getMessage('placeholder_tooltip', wording.title, wording.detail).trim(),
    );
  }

  /** The next smaller form, if the present one does not fit. */
  smallerForm(): Form | undefined {
    const content = this.parts.content as HTMLElement;
    return fits(this.host, content, this.form) ? undefined : FORMS[FORMS.indexOf(this.form) + 1];
  }
}
