import { yaml } from '@codemirror/lang-yaml';
import { syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import type { Text } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Fault } from './use-engine';
import './yaml-editor.css';

interface EditorProps {
  label: string;
  text: string;
  faults: readonly Fault[];
  onChange: (text: string) => void;
  onSave: () => void;
}

function diagnosticOf(doc: Text, { line, column, cause, severity }: Fault): Diagnostic {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return { from: Math.max(from, Math.min(from + column - 1, to - 1)), to, severity, message: cause };
}

/** Tab is left to the browser, so that the keyboard can leave the editor. */
export function YamlEditor(props: EditorProps): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const save = (): boolean => {
      latest.current.onSave();
      return true;
    };
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.text,
      extensions: [
        keymap.of([{ key: 'Mod-s', run: save }]),
        basicSetup,
        yaml(),
        syntaxHighlighting(classHighlighter),
        lintGutter(),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': latest.current.label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(props.text))) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: props.text } });
  }, [props.text]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const diagnostics = props.faults.map((fault) => diagnosticOf(editor.state.doc, fault));
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [props.faults]);

  return <div class="editor" ref={parent} />;
}
